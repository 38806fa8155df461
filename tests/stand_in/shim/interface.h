// What a compiled kernel and the stand-in driver know of each other. Like all of the shim it
// includes no standard header, since those would cost half a second in every compile.
#pragma once

namespace stand_in {

struct Index {
  unsigned x, y, z;
};

/// The four result registers of a fetch, whatever their type.
struct Words {
  unsigned word[4];
};

enum class Geometry { linear, d1, d1_layered, d2, d2_layered, d3, cube, cube_layered };
enum class Form { plain, lod, gradients, gather };

struct Fetch {
  Geometry geometry;
  Form form;
  float at[3];
  int layer;  ///< Or the index of a linear fetch, or the channel of a gather.
  float lod;
  float dx[3];
  float dy[3];
};

struct Machine {
  Index thread, block, block_size, grid_size;
  Words (*fetch)(unsigned long long texture, const Fetch& fetch);
  void (*read_surface)(unsigned long long surface, Geometry geometry, int x_bytes, int y, int z,
                       void* value, int size);
  void (*barrier)();
  void (*claim_shared)(void* array, unsigned long size);
  long long (*clock)();
  float (*half_to_float)(unsigned short bits);
  unsigned short (*float_to_half)(float value);
};

struct Kernel {
  static constexpr int most_parameters = 128;
  void (*run)(void (*function)(), void** parameters);
  void (*function)();
  int max_threads;
  int parameter_count;
  unsigned parameter_bytes[most_parameters];
  bool is_pointer[most_parameters];
};

/// What every kernel reads its indices from, and calls for its fetches.
Machine& machine();

// How a whole program tells the stand-in runtime of its kernels and its __constant__ arrays.
bool register_kernel(const char* name, const Kernel& kernel);
bool register_symbol(const void* start, unsigned long size);

}  // namespace stand_in
