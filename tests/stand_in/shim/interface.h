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

/// The values are those of cudaSurfaceBoundaryMode.
enum class Boundary { zero, clamp, trap };

struct SurfaceAccess {
  Geometry geometry;
  int x_bytes, y, z;
  Boundary boundary;
  bool writes;
  void* value;
  int size;
};

struct Machine {
  Index thread, block, block_size, grid_size;
  bool is_running;  ///< Whether the caller is a kernel's thread, and not the host.
  void* dynamic_shared;
  Words (*fetch)(unsigned long long texture, const Fetch& fetch);
  void (*access_surface)(unsigned long long surface, const SurfaceAccess& access);
  /// Waits for the block, and returns the number of its threads whose predicate holds.
  int (*barrier)(bool predicate);
  /// Waits for the lanes in `mask`, or with a mask of 0 for whichever lanes get there. It gives
  /// each lane's value in `lanes`, and returns the mask of those that took part.
  unsigned (*warp)(unsigned mask, unsigned long long value, unsigned long long* lanes);
  void (*claim_shared)(void* array, unsigned long size);
  long long (*clock)();
  float (*half_to_float)(unsigned short bits);
  unsigned short (*float_to_half)(float value);
};

struct Kernel {
  static constexpr int most_parameters = 128;
  void (*run)(void (*function)(), void** parameters);
  void (*function)();  ///< The driver fills this in, from the symbol table.
  const char* name;
  int max_threads;
  int parameter_count;
  unsigned parameter_bytes[most_parameters];
  bool is_pointer[most_parameters];
};

/// What every kernel reads its indices from, and calls for its fetches.
Machine& machine();

}  // namespace stand_in
