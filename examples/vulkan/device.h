/* What dispatching and drawing have in common: the device, its memory, shaders and commands. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define S(name) .sType = VK_STRUCTURE_TYPE_##name
#define TRY(call) do { VkResult r = (call); if (r) stop(1, #call); } while (0)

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

static void open_device(VkQueueFlags work) {
  VkInstance instance;
  VkApplicationInfo application = {S(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  uint32_t count = 1;
  if (vkCreateInstance(&(VkInstanceCreateInfo){S(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL, &instance) ||
      vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || !count)
    stop(2, "finding a Vulkan device");

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family + 1 < count && !(families[family].queueFlags & work)) family++;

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

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t kind = 0; /* Vulkan promises that there is one */
  while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & properties) != properties) kind++;
  VkDeviceMemory memory;
  TRY(vkAllocateMemory(device, &(VkMemoryAllocateInfo){S(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = kind}, NULL, &memory));
  return memory;
}

/* Moves a buffer's words into memory that the device shares. */
static VkBuffer share(Buffer *b, VkBufferUsageFlags usage) {
  VkBuffer buffer;
  VkMemoryRequirements needs;
  void *mapped;
  TRY(vkCreateBuffer(device, &(VkBufferCreateInfo){S(BUFFER_CREATE_INFO), .size = b->count * sizeof(Word), .usage = usage}, NULL, &buffer));
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  TRY(vkBindBufferMemory(device, buffer, memory, 0));
  TRY(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  b->words = memcpy(mapped, b->words, b->count * sizeof(Word));
  return buffer;
}

static VkPipelineShaderStageCreateInfo load_shader(const char *path, VkShaderStageFlagBits stage) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) stop(1, path);
  size_t size = ftell(file);
  uint32_t *code = malloc(size);
  rewind(file);
  if (fread(code, 1, size, file) != size) stop(1, path);
  VkPipelineShaderStageCreateInfo info = {S(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .pName = "main"};
  TRY(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){S(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = code}, NULL, &info.module));
  return info;
}

static VkCommandBuffer begin_commands(void) {
  VkCommandPool pool;
  VkCommandBuffer commands;
  TRY(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){S(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family}, NULL, &pool));
  TRY(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){S(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1}, &commands));
  TRY(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO)}));
  return commands;
}

/* Runs the commands, and waits until the host can read what they wrote. */
static void run_commands(VkCommandBuffer commands) {
  VkQueue queue;
  VkMemoryBarrier to_host = {S(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
  TRY(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, family, 0, &queue);
  TRY(vkQueueSubmit(queue, 1, &(VkSubmitInfo){S(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, VK_NULL_HANDLE));
  TRY(vkQueueWaitIdle(queue));
}
