/* Draws triangles into two layers of 4 by 2 pixels, and prints a line for each row: red,green,blue,alpha@depth for
 * each pixel. Colours start at 0 and depths at 1, and the nearer fragment wins. Viewport 1 is the right half.
 */
enum { WIDTH = 4, HEIGHT = 2, LAYERS = 2, PIXELS = WIDTH * HEIGHT * LAYERS, MAX_ATTRIBUTES = 16 };

typedef struct {
  const char *vertex, *pixel;
  Buffer attributes[MAX_ATTRIBUTES];
  uint32_t count;
} Drawing;

/* An image that is drawn into, and the buffer that it is copied to. */
typedef struct {
  VkFormat format;
  VkImageAspectFlags aspect;
  VkImageUsageFlags usage;
  VkClearValue clear;
  Buffer copy;
  VkImage image;
} Target;

static VkImageSubresourceRange all_of(const Target *t) { return (VkImageSubresourceRange){t->aspect, 0, 1, 0, LAYERS}; }

/* Waits for all before it, and leaves the image in the general layout. */
static void settle(VkCommandBuffer commands, const Target *t, VkImageLayout from) {
  VkImageMemoryBarrier barrier = {S(IMAGE_MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, .oldLayout = from, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
    .image = t->image, .subresourceRange = all_of(t)};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkRenderingAttachmentInfo attach(VkCommandBuffer commands, Target *t) {
  VkImageCreateInfo image = {S(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = t->format, .extent = {WIDTH, HEIGHT, 1},
    .mipLevels = 1, .arrayLayers = LAYERS, .samples = VK_SAMPLE_COUNT_1_BIT, .usage = t->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  VkMemoryRequirements needs;
  TRY(vkCreateImage(device, &image, NULL, &t->image));
  vkGetImageMemoryRequirements(device, t->image, &needs);
  TRY(vkBindImageMemory(device, t->image, allocate(needs, 0), 0));
  settle(commands, t, VK_IMAGE_LAYOUT_UNDEFINED);

  VkImageViewCreateInfo view = {S(IMAGE_VIEW_CREATE_INFO), .image = t->image, .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = t->format,
    .subresourceRange = all_of(t)};
  VkRenderingAttachmentInfo attachment = {S(RENDERING_ATTACHMENT_INFO), .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
    .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .storeOp = VK_ATTACHMENT_STORE_OP_STORE, .clearValue = t->clear};
  TRY(vkCreateImageView(device, &view, NULL, &attachment.imageView));
  return attachment;
}

static void copy_out(VkCommandBuffer commands, Target *t, size_t channels) {
  t->copy = (Buffer){.words = calloc(PIXELS * channels, sizeof(Word)), .count = PIXELS * channels};
  VkBufferImageCopy region = {.imageSubresource = {t->aspect, 0, 0, LAYERS}, .imageExtent = {WIDTH, HEIGHT, 1}};
  settle(commands, t, VK_IMAGE_LAYOUT_GENERAL);
  vkCmdCopyImageToBuffer(commands, t->image, VK_IMAGE_LAYOUT_GENERAL, share(&t->copy, VK_BUFFER_USAGE_TRANSFER_DST_BIT), 1, &region);
}

static VkPipeline drawing_pipeline(VkPipelineLayout layout, const Drawing *d, const Target *colour, const Target *depth) {
  VkVertexInputBindingDescription bindings[MAX_ATTRIBUTES];
  VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
  for (uint32_t i = 0; i < d->count; i++) {
    bindings[i] = (VkVertexInputBindingDescription){i, 4 * sizeof(Word), VK_VERTEX_INPUT_RATE_VERTEX};
    attributes[i] = (VkVertexInputAttributeDescription){i, i, VK_FORMAT_R32G32B32A32_SFLOAT, 0};
  }
  VkPipelineShaderStageCreateInfo stages[] = {load_shader(d->vertex, VK_SHADER_STAGE_VERTEX_BIT), load_shader(d->pixel, VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkViewport viewports[] = {{0, 0, WIDTH, HEIGHT, 0, 1}, {WIDTH / 2, 0, WIDTH / 2, HEIGHT, 0, 1}};
  VkRect2D scissors[] = {{{0, 0}, {WIDTH, HEIGHT}}, {{WIDTH / 2, 0}, {WIDTH / 2, HEIGHT}}};
  VkGraphicsPipelineCreateInfo info = {S(GRAPHICS_PIPELINE_CREATE_INFO), .layout = layout, .stageCount = 2, .pStages = stages,
    .pNext = &(VkPipelineRenderingCreateInfo){S(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &colour->format, .depthAttachmentFormat = depth->format},
    .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){S(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = d->count,
      .pVertexBindingDescriptions = bindings, .vertexAttributeDescriptionCount = d->count, .pVertexAttributeDescriptions = attributes},
    .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){S(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
    .pViewportState = &(VkPipelineViewportStateCreateInfo){S(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 2, .pViewports = viewports,
      .scissorCount = 2, .pScissors = scissors},
    .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){S(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .frontFace = VK_FRONT_FACE_CLOCKWISE, .lineWidth = 1},
    .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){S(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
    .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){S(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL},
    .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){S(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
      .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}}};
  VkPipeline pipeline;
  TRY(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

/* Without attributes, it draws one triangle. */
static void draw(VkCommandBuffer commands, VkPipelineLayout layout, Drawing *d) {
  Target colour = {.format = VK_FORMAT_R32G32B32A32_SFLOAT, .aspect = VK_IMAGE_ASPECT_COLOR_BIT, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  Target depth = {.format = VK_FORMAT_D32_SFLOAT, .aspect = VK_IMAGE_ASPECT_DEPTH_BIT, .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
    .clear.depthStencil.depth = 1};
  VkRenderingAttachmentInfo attachments[] = {attach(commands, &colour), attach(commands, &depth)};
  vkCmdBeginRendering(commands, &(VkRenderingInfo){S(RENDERING_INFO), .renderArea.extent = {WIDTH, HEIGHT}, .layerCount = LAYERS,
    .colorAttachmentCount = 1, .pColorAttachments = &attachments[0], .pDepthAttachment = &attachments[1]});
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing_pipeline(layout, d, &colour, &depth));
  for (uint32_t i = 0; i < d->count; i++)
    vkCmdBindVertexBuffers(commands, i, 1, &(VkBuffer){share(&d->attributes[i], VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)}, &(VkDeviceSize){0});
  vkCmdDraw(commands, d->count ? d->attributes[0].count / 4 : 3, 1, 0, 0);
  vkCmdEndRendering(commands);
  copy_out(commands, &colour, 4);
  copy_out(commands, &depth, 1);
  run_commands(commands);

  for (int i = 0; i < PIXELS; i++) {
    const Word *c = &colour.copy.words[4 * i];
    printf("%.4g,%.4g,%.4g,%.4g@%.4g%c", c[0].f, c[1].f, c[2].f, c[3].f, depth.copy.words[i].f, (i + 1) % WIDTH ? ' ' : '\n');
  }
}
