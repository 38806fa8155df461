#pragma once

#include <optional>
#include <vector>

#include "model/problem_data.hpp"
#include "stand_in/driver/memory.hpp"

namespace stand_in {

/// The texels of a plain or a mipmapped array.
struct ArrayStore {
  textune::HostImage
      texels;  ///< With integer formats as integers; a texture may read them otherwise.
  unsigned flags = 0;
  bool destroyed = false;
  std::optional<Reservation> reservation;
};

/// A plain array, or one level of a mipmapped one.
struct Array : Object {
  std::shared_ptr<ArrayStore> store;
  int level = 0;
  bool is_level = false;
};

struct MipmappedArray : Object {
  std::shared_ptr<ArrayStore> store;
  std::vector<CUarray> levels;
};

textune::Format checked_format(CUarray_format format, unsigned channels);

}  // namespace stand_in
