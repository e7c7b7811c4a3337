/* Runs shaders whose entry points are named "main" on Vulkan 1.3, and prints the writable buffers.
 *
 *   cc run.c -o run -lvulkan
 *   ./run compute.spv storage=1,2,3 uniform=0.5
 *   ./run vertex.spv pixel=pixel.spv attribute=-1.,-1.,0.,1.,3.,-1.,0.,1.,-1.,3.,0.,1.
 *
 * A compute shader runs for one workgroup. With pixel= the first file is a vertex shader, and triangles are drawn as
 * draw.h says; each attribute= has four floats for each vertex, and takes the next Location.
 *
 * Each other argument but push= takes the next binding of set 0; one that starts with + joins the last as an array.
 * The kinds are storage, uniform, push, r32i and rgba32f, the last two being storage texel buffers.
 * A number with a point is a float, and a buffer that starts with one is printed as floats.
 * The exit status is 2 if there is no device.
 */
#include "device.h"
#include "draw.h"

enum { MAX_BUFFERS = 32 };

static void parse_numbers(Buffer *b, char *list) {
  b->words = calloc(strlen(list) + 1, sizeof(Word));
  for (char *number = strtok(list, ","); number; number = strtok(NULL, ","), b->count++) {
    if (!strchr(number, '.')) {
      b->words[b->count].i = (int32_t)strtoll(number, NULL, 0);
      continue;
    }
    b->words[b->count].f = strtof(number, NULL);
    b->floats |= !b->count;
  }
}

static void bind(Buffer *b, VkDescriptorSet set) {
  VkBuffer buffer = share(b, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT);
  VkBufferView view = VK_NULL_HANDLE;
  VkBufferViewCreateInfo texels = {S(BUFFER_VIEW_CREATE_INFO), .buffer = buffer, .format = b->format, .range = VK_WHOLE_SIZE};
  if (b->format) TRY(vkCreateBufferView(device, &texels, NULL, &view));
  VkWriteDescriptorSet write = {S(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = b->binding, .dstArrayElement = b->element,
    .descriptorCount = 1, .descriptorType = b->type, .pTexelBufferView = &view,
    .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void dispatch(VkCommandBuffer commands, VkPipelineLayout layout, const char *path) {
  VkComputePipelineCreateInfo info = {S(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout, .stage = load_shader(path, VK_SHADER_STAGE_COMPUTE_BIT)};
  VkPipeline pipeline;
  TRY(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdDispatch(commands, 1, 1, 1);
  run_commands(commands);
}

int main(int argc, char **argv) {
  if (argc < 3 || argc - 2 > MAX_BUFFERS) stop(1, "usage: run FILE.spv KIND=NUMBER,...");
  Buffer buffers[MAX_BUFFERS] = {0}, push = {0};
  Drawing drawing = {.vertex = argv[1]};
  VkDescriptorSetLayoutBinding bindings[MAX_BUFFERS] = {0};
  VkDescriptorPoolSize sizes[MAX_BUFFERS];
  uint32_t count = 0, bound = 0;
  for (int i = 2; i < argc; i++) {
    int joins = argv[i][0] == '+' && bound;
    char *kind = strtok(argv[i] + joins, "="), *numbers = strtok(NULL, "");
    if (!numbers) stop(1, "an argument has no numbers");
    if (!strcmp(kind, "pixel")) {
      drawing.pixel = numbers;
      continue;
    }
    int pushes = !strcmp(kind, "push");
    if (pushes || (!strcmp(kind, "attribute") && drawing.count < MAX_ATTRIBUTES)) {
      parse_numbers(pushes ? &push : &drawing.attributes[drawing.count++], numbers);
      continue;
    }
    Buffer *b = &buffers[count];
    parse_numbers(b, numbers);
    b->type = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    if (!strcmp(kind, "storage")) b->type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    else if (!strcmp(kind, "uniform")) b->type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    else if (!strcmp(kind, "r32i")) b->format = VK_FORMAT_R32_SINT;
    else if (!strcmp(kind, "rgba32f")) b->format = VK_FORMAT_R32G32B32A32_SFLOAT;
    else stop(1, kind);
    bound += !joins;
    b->binding = bound - 1;
    b->element = bindings[b->binding].descriptorCount;
    bindings[b->binding] = (VkDescriptorSetLayoutBinding){b->binding, b->type, b->element + 1, VK_SHADER_STAGE_ALL, NULL};
    sizes[count++] = (VkDescriptorPoolSize){b->type, 1};
  }

  open_device(drawing.pixel ? VK_QUEUE_GRAPHICS_BIT : VK_QUEUE_COMPUTE_BIT);
  VkDescriptorSetLayout set_layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, push.count * sizeof(Word)};
  TRY(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){S(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = bound, .pBindings = bindings}, NULL, &set_layout));
  TRY(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){S(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = count, .pPoolSizes = sizes}, NULL, &pool));
  TRY(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){S(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &set_layout}, &set));
  TRY(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){S(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set_layout,
    .pushConstantRangeCount = push.count > 0, .pPushConstantRanges = &range}, NULL, &layout));
  for (uint32_t i = 0; i < count; i++) bind(&buffers[i], set);

  VkCommandBuffer commands = begin_commands();
  vkCmdBindDescriptorSets(commands, drawing.pixel ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  if (push.count) vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, push.words);
  if (drawing.pixel) draw(commands, layout, &drawing);
  else dispatch(commands, layout, argv[1]);

  for (Buffer *b = buffers; b < buffers + count; b++) {
    for (size_t i = 0; b->type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && i < b->count; i++) {
      if (b->floats) printf("%g", b->words[i].f);
      else printf("%d", b->words[i].i);
      putchar(i + 1 < b->count ? ' ' : '\n');
    }
  }
  return 0;
}
