# A thin front on the CMake presets. Each target installs what it lacks, and says so.
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
JOBS ?= $(shell nproc 2>/dev/null || sysctl -n hw.ncpu)

.PHONY: run build test install bench compat lint sanitize fuzz clean
.PHONY: windows test-windows

# $(call build,PRESET)
build = cmake --preset $(1) --log-level=WARNING >/dev/null && cmake --build --preset $(1) -j $(JOBS)

## Build, then find every driver and run a checked kernel on each device.
run:
	@scripts/install-packages build device
	@$(call build,release)
	build/release/bin/anycl doctor

build:
	@scripts/install-packages build
	@$(call build,release)

install: build
	cmake --install build/release --prefix "$(PREFIX)"

test:
	@scripts/install-packages build test
	@scripts/make-venv
	@$(call build,test)
	ctest --preset test -j $(JOBS)

## The tests on each driver of scripts/drivers.py. DRIVERS picks some: DRIVERS='--short intel'
.PHONY: test-drivers test-all
test-drivers:
	@scripts/install-packages build test
	@scripts/make-venv
	@$(call build,test)
	build/venv/bin/python scripts/test-drivers --jobs $(JOBS) $(DRIVERS)

## The doctor on the vendors' real drivers, with no GPU. It needs root. TESTS picks some: TESTS='-k rocm'
.PHONY: test-vendors
test-vendors:
	@scripts/install-packages build test
	@scripts/make-venv
	@$(call build,test)
	build/venv/bin/pytest -q -rfEs -p no:cacheprovider tests/machines/test_vendors.py $(TESTS)

## The tests at their full length, which takes hours on two cores.
test-all:
	ANYCL_TEST_LONG=1 $(MAKE) test
	ANYCL_TEST_LONG=1 $(MAKE) test-windows
	$(MAKE) sanitize test-drivers test-vendors compat test-packages test-dist

## The files that users download, in build/dist. It needs micromamba.
## TARGETS picks platforms, and PYTHONS wheels: TARGETS=linux-x86_64 PYTHONS='3.11 3.14t', or none.
.PHONY: dist test-dist test-dist-linux test-dist-macos test-dist-windows
dist:
	@scripts/install-packages build packages windows dist
	@scripts/make-venv
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) build/venv/bin/python scripts/make_dist.py \
		--targets $(TARGETS) --pythons $(PYTHONS)

## Each of those files on the systems that it is for. It needs root. TESTS picks some: TESTS='-k arm'
test-dist: test-dist-linux test-dist-windows

test_dist = ANYCL_TEST_DIST=build/dist build/venv/bin/pytest -q -rfEs -p no:cacheprovider $(TESTS)
test-dist-linux: dist
	@scripts/install-packages test foreign
	TARGETS='$(TARGETS)' PYTHONS='$(PYTHONS)' $(test_dist) tests/dist

## Only the checks of the files for macOS, which test-dist-linux includes. They need no root.
test-dist-macos: dist
	$(test_dist) tests/dist/test_macos.py

test-dist-windows: dist
	@scripts/install-packages wine foreign
	@$(call build,windows) --target dist fixtures
	@$(call build,windows32) --target dist fixtures
	$(test_dist) $(addprefix tests/windows/test_,standalone.py library.py python.py)
	ANYCL_TEST_WINDOWS_BITS=32 $(test_dist) \
		$(addprefix tests/windows/test_,standalone.py library.py commands.py loader.py run.py)

## A .deb, a tarball, an sdist and a wheel made from it, by this machine's compiler, in build/packages.
.PHONY: packages test-packages
packages: build
	@scripts/install-packages packages
	@scripts/make-venv
	rm -rf build/packages
	cpack --config build/release/CPackConfig.cmake -B build/packages
	rm -r build/packages/_CPack_Packages
	build/venv/bin/python -m build --outdir build/packages

## Each way to install, from outside the checkout. It builds the project twice more, unoptimised.
test-packages: packages
	@scripts/install-packages test
	ANYCL_TEST_BUILD=build/release ANYCL_TEST_PACKAGES=build/packages build/venv/bin/pytest tests/install

## The tests under ASan and UBSan, and start-up under TSan. SUITES=short leaves out those that need
## the arrays or the command, and with them most of the build.
short_suites = api binary compiler_log discovery emulation explain fuzz_elf fuzz_library_cache \
	fuzz_macho fuzz_manifest fuzz_pe layers loader os runtime startup text
suites = $(if $(filter short,$(SUITES)),$(short_suites),$(SUITES))
sanitize: build-asan
	ctest --preset asan -j $(JOBS) $(if $(suites),-L "^($$(echo $(suites) | tr ' ' '|'))$$")
	@$(call build,tsan)
	ctest --preset tsan -j $(JOBS)

.PHONY: build-asan
build-asan:
	@scripts/install-packages build test
	@$(call build,asan) $(if $(suites),--target $(suites:=_tests))

lint:
	@scripts/install-packages build test lint windows
	@scripts/make-venv
	@cmake --preset test --log-level=WARNING >/dev/null
	scripts/lint

## Each fuzzer for FUZZ_SECONDS.
fuzz:
	@scripts/install-packages build test fuzz
	@$(call build,fuzz)
	for fuzzer in build/fuzz/bin/fuzz_*; do \
		corpus=build/fuzz/corpus/$${fuzzer##*/}; mkdir -p $$corpus; \
		$$fuzzer $$corpus -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=build/fuzz/ || exit; \
	done

## BENCH narrows the arrays' part: BENCH=--quick times only the whole programs, with few samples.
bench:
	@scripts/install-packages build device bench
	@scripts/make-venv
	@$(call build,bench)
	build/bench/bin/loader_bench --benchmark_repetitions=15 --benchmark_min_time=0.2 \
		--benchmark_enable_random_interleaving --benchmark_report_aggregates_only
	hyperfine --shell=none --warmup 10 --runs 200 'env clinfo -l' \
		'env LD_LIBRARY_PATH=build/bench/lib/anycl clinfo -l'
	build/venv/bin/python bench/tools_bench.py build/bench
	PYTHONPATH=build/bench/python build/venv/bin/python bench/python_bench.py build/bench
	PYTHONPATH=build/bench/python build/venv/bin/python bench/arrays/run.py build/bench $(BENCH)

## The tests of PyOpenCL and its dependants, on both packages. FILES picks some: FILES=test_wrapper.py
compat:
	@scripts/install-packages build test
	@scripts/make-venv
	@$(call build,test) --target anycl_package
	scripts/compat $(FILES)

## OpenCL.dll, anycl.exe and the probe helper, in build/windows/dist and, for 32 bits, dist32.
windows:
	@scripts/install-packages build windows
	@$(call build,windows)
	@$(call build,windows32)

## The Windows build under Wine, and with micromamba conda too. TESTS picks some: TESTS='-k doctor'
test-windows:
	@scripts/install-packages build windows wine
	@scripts/make-venv
	@$(call build,windows) --target dist fixtures anycl_standalone
	@$(call build,windows32) $(if $(ANYCL_TEST_LONG),,--target anycl_loader anycl_probe)
	build/venv/bin/pytest -q -p no:cacheprovider tests/windows $(TESTS)

## The win_amd64 wheel for Python WINDOWS_PYTHON, in build/dist, and its tests under Wine.
WINDOWS_PYTHON ?= 3.11
.PHONY: windows-wheel test-windows-python
windows-wheel:
	$(MAKE) dist TARGETS=windows-x86_64 PYTHONS=$(WINDOWS_PYTHON)

test-windows-python: windows-wheel
	@$(call build,windows) --target fixtures
	$(test_dist) tests/windows/test_python.py

## The Python package for ten minutes, which fails if it leaks. SOAK="--seconds 60" shortens it.
.PHONY: soak real-programs
soak:
	@scripts/install-packages build test
	@scripts/make-venv
	@$(call build,test) --target anycl_package counting_driver
	PYTHONPATH=build/test/python build/venv/bin/python bench/soak.py build/test $(SOAK)

## clpeak, CLBlast's tests and ffmpeg, on the system's loader, on anycl's, and under its tools.
real-programs: build
	@scripts/install-packages device programs
	scripts/real-programs

clean:
	rm -rf build
