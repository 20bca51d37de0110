# The Python package with the command, for rattler-build. It has not run on conda-forge.
package:
  name: anycl
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux or match(python, "<3.11")
  script:
    # conda-forge has no VkFFT, so Fourier transforms on a GPU need FETCHCONTENT_SOURCE_DIR_VKFFT.
    - export CMAKE_ARGS="$CMAKE_ARGS -DFETCHCONTENT_FULLY_DISCONNECTED=ON"
    - $PYTHON -m pip install --no-deps --no-build-isolation .
  python:
    entry_points:
      - anycl = anycl._runtime.command:main

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
  host:
    - python
    - pip
    - scikit-build-core >=0.11
    - nanobind >=3.1,<4
    - cli11
    - fmt
    - nlohmann_json
    - opencl-headers
  run:
    - python
    - numpy >=1.26
  ignore_run_exports:
    # Only their headers are used.
    from_package: [cli11, fmt]

tests:
  - requirements:
      run: [pocl]
    script:
      - anycl doctor
      - python -c "import anycl; assert any(device.works for device in anycl.doctor().devices)"

about:
  summary: OpenCL that starts on any machine, or says exactly why not
  license: MIT
  license_file: LICENSE
