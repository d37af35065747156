/* A Vulkan driver that forwards to lavapipe, claims to be hardware, and fails as STAND_IN_FAULT says:
 *
 *   crash, hang          as soon as an instance is made
 *   lose, freeze, die    when frame 300 is presented
 *
 * It appends what is asked of it to the file STAND_IN_LOG, and gives STAND_IN_VERSION as its version. It declares the
 * little of Vulkan that it needs, so that no headers have to be installed. */
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEVICE_LOST = -4, DISCRETE_GPU = 2, DRIVER_PROPERTIES = 1000196000, FAULTY_FRAME = 300 };

typedef struct Chain { uint32_t type; struct Chain *next; } Chain;
typedef struct { uint32_t api, driver, vendor, device, kind; char name[256]; } Properties;
typedef struct { Chain chain; Properties properties; } Properties2;
typedef struct { Chain chain; uint32_t id; char name[256], version[256]; } DriverProperties;
typedef void *Lookup(void *, const char *);

static int (*real_create_instance)(void *, void *, void *), (*real_create_device)(void *, void *, void *, void *);
static int (*real_present)(void *, void *), (*real_submit)(void *, uint32_t, void *, uint64_t);
static void (*real_properties)(void *, Properties *), (*real_properties2)(void *, Properties2 *);
static Lookup *real_device_lookup;
static int frames;
static pid_t frozen;

static int fault(const char *name) { return strcmp(getenv("STAND_IN_FAULT"), name) == 0; }

static void note(const char *what) {
    FILE *log = fopen(getenv("STAND_IN_LOG"), "a");
    fprintf(log, "%s\n", what);
    fclose(log);
}

static void *lavapipe(const char *symbol) { return dlsym(dlopen(LAVAPIPE, RTLD_NOW), symbol); }

/* Like a real driver, it waits at exit for a thread that may never come back. */
__attribute__((destructor)) static void shut_down(void) {
    while (frozen) pause();
}

static int create_instance(void *info, void *allocator, void *instance) {
    note("instance");
    /* A real fault: Rust's stack guard would swallow a SIGSEGV that was only raised. */
    if (fault("crash")) *(volatile int *)0 = 1;
    if (fault("hang")) {
        char words[32];
        sprintf(words, "hung in %d", getpid());
        note(words);
        for (;;) pause();
    }
    return real_create_instance(info, allocator, instance);
}

static int create_device(void *adapter, void *info, void *allocator, void *device) {
    note("device");
    return real_create_device(adapter, info, allocator, device);
}

static void disguise(Properties *properties) {
    properties->kind = DISCRETE_GPU;
    strcpy(properties->name, "Stand-in");
}

static void properties(void *adapter, Properties *out) {
    real_properties(adapter, out);
    disguise(out);
}

static void properties2(void *adapter, Properties2 *out) {
    real_properties2(adapter, out);
    disguise(&out->properties);
    for (Chain *link = out->chain.next; link; link = link->next)
        if (link->type == DRIVER_PROPERTIES) strcpy(((DriverProperties *)link)->version, getenv("STAND_IN_VERSION"));
}

static int lost(void) { return fault("lose") && frames >= FAULTY_FRAME; }

static int present(void *queue, void *info) {
    if (++frames == FAULTY_FRAME) {
        note("frame 300");
        if (fault("die")) raise(SIGKILL);
        if (fault("freeze")) frozen = getpid();
        while (frozen) pause();
    }
    return lost() ? DEVICE_LOST : real_present(queue, info);
}

static int submit(void *queue, uint32_t count, void *work, uint64_t fence) {
    return lost() ? DEVICE_LOST : real_submit(queue, count, work, fence);
}

static void *device_lookup(void *device, const char *name);

static void *intercept(const char *name, void *real) {
#define INTERCEPT(vulkan_name, ours) \
    if (real && strcmp(name, vulkan_name) == 0) return real_##ours = real, (void *)ours
    INTERCEPT("vkCreateInstance", create_instance);
    INTERCEPT("vkCreateDevice", create_device);
    INTERCEPT("vkGetPhysicalDeviceProperties", properties);
    INTERCEPT("vkGetPhysicalDeviceProperties2", properties2);
    INTERCEPT("vkGetPhysicalDeviceProperties2KHR", properties2);
    INTERCEPT("vkGetDeviceProcAddr", device_lookup);
    INTERCEPT("vkQueuePresentKHR", present);
    INTERCEPT("vkQueueSubmit", submit);
    return real;
}

static void *device_lookup(void *device, const char *name) { return intercept(name, real_device_lookup(device, name)); }

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    return intercept(name, ((Lookup *)lavapipe(__func__))(instance, name));
}

void *vk_icdGetPhysicalDeviceProcAddr(void *instance, const char *name) {
    return intercept(name, ((Lookup *)lavapipe(__func__))(instance, name));
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int (*)(uint32_t *))lavapipe(__func__))(version);
}
