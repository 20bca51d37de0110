"""Pickles from release 0.1 name these classes in the module `anycl._doctor`."""

from anycl._runtime.report import DeviceResult, Finding, Report
