/* A Vulkan driver that is Mesa's software one until the file named by LOSE_WHEN appears, and then loses its device. */

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ERROR_DEVICE_LOST = -4 };
typedef void *(*Lookup)(void *handle, const char *name);
typedef int (*Submit)(void *queue, uint32_t count, const void *submits, uint64_t fence);

static Lookup real_device_lookup;
static Submit real_submit;

static void *real(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

static int submit(void *queue, uint32_t count, const void *submits, uint64_t fence) {
    return unlink(getenv("LOSE_WHEN")) == 0 ? ERROR_DEVICE_LOST : real_submit(queue, count, submits, fence);
}

static void *device_lookup(void *device, const char *name) {
    void *function = real_device_lookup(device, name);
    if (strcmp(name, "vkQueueSubmit") != 0) {
        return function;
    }
    real_submit = (Submit)function;
    return (void *)submit;
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    void *function = ((Lookup)real("vk_icdGetInstanceProcAddr"))(instance, name);
    if (function == NULL || strcmp(name, "vkGetDeviceProcAddr") != 0) {
        return function;
    }
    real_device_lookup = (Lookup)function;
    return (void *)device_lookup;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int (*)(uint32_t *))real("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}
