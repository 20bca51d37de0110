"""Pickles from release 0.1 name these classes in the module `anycl._doctor`."""

from anycl._runtime.doctor import DeviceResult, Finding, Report
