#pragma once

#include <array>
#include <string>
#include <vector>

#include "source/draft/commented_json.hpp"
#include "source/kernel_reach.hpp"

// The parts of a drafted spec. They guess freely, since the user reads what they write.
namespace textune {

struct DraftedInput {
  std::string name;
  std::string path;  ///< The source's path to the handle, such as "view.volume".
  ImageType type = ImageType::d2;
};

struct Drafting {
  const KernelFile& file;
  const OutlinedFunction& entry;
  KernelReach reach;
  int axes = 1;  ///< How many axes of the grid the kernel uses.
  std::vector<DraftedInput> inputs;

  /// Whether a function that the entry reaches has these tokens in a row.
  [[nodiscard]] bool says(std::initializer_list<std::string_view> words) const;
};

/// The token's place with only its file's name, as NAME:LINE.
std::string short_place(const SourceToken& token);

int grid_axes(const Drafting& drafting);
/// Adds `blocks` to the spec's kernel.
void draft_blocks(const Drafting& drafting, CommentedJson& kernel);

std::vector<DraftedInput> find_inputs(const Drafting& drafting);
/// Adds the images and their samplers to the spec, and the output's extent.
void draft_inputs(const Drafting& drafting, CommentedJson& spec);

/// Adds `arguments` to the spec's kernel.
void draft_arguments(const Drafting& drafting, CommentedJson& kernel);

struct BufferUse {
  bool is_read = false;
  bool is_written = false;
  std::vector<std::string> subscripts;  ///< The text within each `[]` that follows its name.
};
/// How the entry, and the functions that it passes the pointer to, use the pointer of that name.
BufferUse buffer_use(const Drafting& drafting, const std::string& name);

}  // namespace textune
