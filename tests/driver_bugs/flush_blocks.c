// clFlush() only has to issue a queue's commands. Oclgrind's runs them, and so never returns while
// one waits for a user event. This program succeeds if the first driver has that bug.
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void report_the_bug(int signal_number) {
    (void)signal_number;
    _exit(0);
}

int main(void) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    if (clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL) != CL_SUCCESS) {
        puts("no command could be enqueued");
        return 2;
    }

    signal(SIGALRM, report_the_bug);
    alarm(2);
    clFlush(queue);
    alarm(0);
    puts("clFlush() returned, so no test needs to be skipped for it");
    clSetUserEventStatus(gate, CL_COMPLETE);
    return 1;
}
