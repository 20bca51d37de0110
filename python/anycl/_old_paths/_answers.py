"""Pickles from release 0.1 name these classes in the module `anycl._answers`."""

from anycl._runtime.info import PciAddress, QueueFamily
