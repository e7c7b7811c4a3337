/* Runs one workgroup of a compute shader's entry point "main" on Vulkan 1.3, and prints its writable buffers.
 *
 *   cc run.c -o run -lvulkan
 *   ./run shader.spv storage=1,2,3 uniform=0.5
 *
 * Each argument but push= takes the next binding of set 0; one that starts with + joins the last as an array.
 * The kinds are storage, uniform, push, r32i and rgba32f, the last two being storage texel buffers.
 * A number with a point is a float, and a buffer that starts with one is printed as floats.
 * The exit status is 2 if there is no device.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define S(name) .sType = VK_STRUCTURE_TYPE_##name
#define TRY(call) do { VkResult r = (call); if (r) stop(1, #call); } while (0)
enum { MAX_BUFFERS = 32 };

typedef union { int32_t i; float f; } Word;

typedef struct {
  VkDescriptorType type;
  VkFormat format;
  uint32_t binding, element;
  Word *words;
  size_t count;
  int floats;
} Buffer;

static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t family;

static void stop(int status, const char *what) {
  fprintf(stderr, "failed: %s\n", what);
  exit(status);
}

static void open_device(void) {
  VkInstance instance;
  VkApplicationInfo application = {S(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  uint32_t count = 1;
  if (vkCreateInstance(&(VkInstanceCreateInfo){S(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL, &instance) ||
      vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || !count)
    stop(2, "finding a Vulkan device");

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) family++;

  /* Every feature that the device has is turned on. */
  VkPhysicalDeviceVulkan13Features third = {S(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features second = {S(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &third};
  VkPhysicalDeviceVulkan11Features first = {S(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &second};
  VkPhysicalDeviceFeatures2 all = {S(PHYSICAL_DEVICE_FEATURES_2), .pNext = &first};
  vkGetPhysicalDeviceFeatures2(physical, &all);
  VkDeviceQueueCreateInfo queue = {S(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {S(DEVICE_CREATE_INFO), .pNext = &all, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  TRY(vkCreateDevice(physical, &info, NULL, &device));
}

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

/* Moves a buffer's words into memory that the device shares, and binds that. */
static void bind(Buffer *b, VkDescriptorSet set) {
  VkBuffer buffer;
  VkBufferCreateInfo info = {S(BUFFER_CREATE_INFO), .size = b->count * sizeof(Word),
    .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
  TRY(vkCreateBuffer(device, &info, NULL, &buffer));

  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  const VkMemoryPropertyFlags shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t kind = 0; /* Vulkan promises that there is one */
  while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & shared) != shared) kind++;

  VkDeviceMemory memory;
  void *mapped;
  TRY(vkAllocateMemory(device, &(VkMemoryAllocateInfo){S(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = kind}, NULL, &memory));
  TRY(vkBindBufferMemory(device, buffer, memory, 0));
  TRY(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  b->words = memcpy(mapped, b->words, info.size);

  VkBufferView view = VK_NULL_HANDLE;
  VkBufferViewCreateInfo texels = {S(BUFFER_VIEW_CREATE_INFO), .buffer = buffer, .format = b->format, .range = VK_WHOLE_SIZE};
  if (b->format) TRY(vkCreateBufferView(device, &texels, NULL, &view));
  VkWriteDescriptorSet write = {S(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = b->binding, .dstArrayElement = b->element,
    .descriptorCount = 1, .descriptorType = b->type, .pTexelBufferView = &view,
    .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static VkPipeline make_pipeline(const char *path, VkPipelineLayout layout) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) stop(1, path);
  size_t size = ftell(file);
  uint32_t *code = malloc(size);
  rewind(file);
  if (fread(code, 1, size, file) != size) stop(1, path);

  VkComputePipelineCreateInfo info = {S(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
    .stage = {S(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
  VkPipeline pipeline;
  TRY(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){S(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = code}, NULL, &info.stage.module));
  TRY(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void dispatch(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set, const Buffer *push) {
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkQueue queue;
  TRY(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){S(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family}, NULL, &pool));
  TRY(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){S(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1}, &commands));
  TRY(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO)}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  if (push->count) vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push->count * sizeof(Word), push->words);
  vkCmdDispatch(commands, 1, 1, 1);
  VkMemoryBarrier to_host = {S(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
  TRY(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, family, 0, &queue);
  TRY(vkQueueSubmit(queue, 1, &(VkSubmitInfo){S(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, VK_NULL_HANDLE));
  TRY(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv) {
  if (argc < 3 || argc - 2 > MAX_BUFFERS) stop(1, "usage: run FILE.spv KIND=NUMBER,...");
  Buffer buffers[MAX_BUFFERS] = {0}, push = {0};
  VkDescriptorSetLayoutBinding bindings[MAX_BUFFERS] = {0};
  VkDescriptorPoolSize sizes[MAX_BUFFERS];
  uint32_t count = 0, bound = 0;
  for (int i = 2; i < argc; i++) {
    int joins = argv[i][0] == '+' && bound;
    char *kind = strtok(argv[i] + joins, "="), *numbers = strtok(NULL, "");
    if (!numbers) stop(1, "an argument has no numbers");
    if (!strcmp(kind, "push")) {
      parse_numbers(&push, numbers);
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
    bindings[b->binding] = (VkDescriptorSetLayoutBinding){b->binding, b->type, b->element + 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    sizes[count++] = (VkDescriptorPoolSize){b->type, 1};
  }

  open_device();
  VkDescriptorSetLayout set_layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push.count * sizeof(Word)};
  TRY(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){S(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = bound, .pBindings = bindings}, NULL, &set_layout));
  TRY(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){S(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = count, .pPoolSizes = sizes}, NULL, &pool));
  TRY(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){S(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &set_layout}, &set));
  TRY(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){S(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set_layout,
    .pushConstantRangeCount = push.count > 0, .pPushConstantRanges = &range}, NULL, &layout));
  for (uint32_t i = 0; i < count; i++) bind(&buffers[i], set);
  dispatch(make_pipeline(argv[1], layout), layout, set, &push);

  for (Buffer *b = buffers; b < buffers + count; b++) {
    for (size_t i = 0; b->type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && i < b->count; i++) {
      if (b->floats) printf("%g", b->words[i].f);
      else printf("%d", b->words[i].i);
      putchar(i + 1 < b->count ? ' ' : '\n');
    }
  }
  return 0;
}
