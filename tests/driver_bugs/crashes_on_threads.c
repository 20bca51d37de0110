// Threads may each use a queue of their own at the same time. Oclgrind keeps all commands in tables
// without a lock, and crashes. This program succeeds if the first driver does.
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;

static void report_the_bug(int signal_number) {
    (void)signal_number;
    _exit(0);
}

static void* write_until_refused(void* buffer) {
    const int value = 1;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    while (clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL) ==
           CL_SUCCESS) {
    }
    return NULL;
}

int main(void) {
    cl_platform_id platform = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem buffers[8];
    for (int k = 0; k < 8; ++k) buffers[k] = clCreateBuffer(context, 0, sizeof(int), NULL, NULL);

    signal(SIGSEGV, report_the_bug);
    signal(SIGABRT, report_the_bug);
    pthread_t threads[8];
    for (int k = 0; k < 8; ++k) pthread_create(&threads[k], NULL, write_until_refused, buffers[k]);
    sleep(30);
    puts("nothing crashed, so no test needs to be skipped for it");
    fflush(stdout);
    _exit(1);
}
