# Everything that building and running textune needs, without root. See docs/install.md.
name: textune
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - benchmark
  - cli11
  - eigen
  - fmt
  - libboost-devel
  - libjpeg-turbo
  - libpng
  - libtiff
  - muparser
  - nlohmann_json
  - simdjson
  - zlib
  - cuda-version=13
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - opencl-headers
  - clhpp
  - ocl-icd
  - pocl-cpu
  - libvulkan-headers
  - libvulkan-loader
  - mesa-lavapipe
  - python>=3.10
  - jinja2
  - nanobind
  - pip
  - matplotlib-base
