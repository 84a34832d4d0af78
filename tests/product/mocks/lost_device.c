/* A Vulkan driver that is Mesa's software one until a file named "lose" appears, and then reports a lost device. */
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum { VK_ERROR_DEVICE_LOST = -4 };
typedef void *(*Lookup)(void *handle, const char *name);
typedef int (*Submit)(void *queue, unsigned count, const void *submits, void *fence);
typedef int (*WaitIdle)(void *queue);

static Lookup mesa_device_lookup;
static Submit mesa_submit;
static WaitIdle mesa_wait_idle;

static void *mesa(const char *symbol) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), symbol);
}

static int submit(void *queue, unsigned count, const void *submits, void *fence) {
    if (access("lose", F_OK) != 0) {
        return mesa_submit(queue, count, submits, fence);
    }
    /* A lost device runs nothing, so what Mesa has started must end first. */
    mesa_wait_idle(queue);
    return VK_ERROR_DEVICE_LOST;
}

static void *device_lookup(void *device, const char *name) {
    if (strcmp(name, "vkQueueSubmit") != 0) {
        return mesa_device_lookup(device, name);
    }
    mesa_submit = (Submit)mesa_device_lookup(device, name);
    mesa_wait_idle = (WaitIdle)mesa_device_lookup(device, "vkQueueWaitIdle");
    return (void *)submit;
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    void *found = ((Lookup)mesa(__func__))(instance, name);
    if (!found || strcmp(name, "vkGetDeviceProcAddr") != 0) {
        return found;
    }
    mesa_device_lookup = (Lookup)found;
    return (void *)device_lookup;
}

void *vk_icdGetPhysicalDeviceProcAddr(void *instance, const char *name) {
    return ((Lookup)mesa(__func__))(instance, name);
}

int vk_icdNegotiateLoaderICDInterfaceVersion(unsigned *version) {
    return ((int (*)(unsigned *))mesa(__func__))(version);
}
