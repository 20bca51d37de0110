// All of anycl's C++ library.
#pragma once

#include <anycl/array.hpp>
#include <anycl/buffer.hpp>
#include <anycl/context.hpp>
#include <anycl/device.hpp>
#include <anycl/error.hpp>
#include <anycl/event.hpp>
#include <anycl/extent.hpp>
#include <anycl/handle.hpp>
#include <anycl/image.hpp>
#include <anycl/info.hpp>
#include <anycl/kernel.hpp>
#include <anycl/mapping.hpp>
#include <anycl/opencl.hpp>
#include <anycl/program.hpp>
#include <anycl/queue.hpp>
#include <anycl/svm.hpp>
