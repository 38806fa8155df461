#include "source/argument_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/error.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

/// A parameter, a member or a variable, for which the spec has an argument.
struct Slot {
  std::string name;
  std::string path;
  SourceType type;
  const Declaration* declaration;
  bool is_in_constant = false;

  [[nodiscard]] std::string shown() const {
    return fmt::format("`{}{}{}` ({})", spelled(declaration->specifiers),
                       declaration->declarator.empty() ? "" : " ", spelled(declaration->declarator),
                       place_of(declaration->place()));
  }
};

[[noreturn]] void refuse_argument(const KernelArgument& argument, const Slot& slot,
                                  std::string_view given, std::string_view way_out) {
  throw InputError(fmt::format("kernel.arguments.{}: the spec has {} where the kernel has {}; {}",
                               argument.name, given, slot.shown(), way_out));
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('.') + 1); }

int channel_bytes_of(const KernelArgument& argument) {
  return argument.is_long ? 8 : traits(argument.format.scalar).bytes;
}

bool has_floats(const KernelArgument& argument) {
  return traits(argument.format.scalar).kind == ChannelKind::floating;
}

/// Whether the spec's numbers are of the type's size and kind. A half may be held as its bits.
bool has_like_channels(const KernelArgument& argument, const SourceType& type) {
  return channel_bytes_of(argument) == type.channel_bytes &&
         (has_floats(argument) == (type.kind == SourceType::Kind::floating) ||
          type.channel_bytes == 2);
}

/// The slots of a struct, with one for each element of an array that the spec can't give as a list.
std::vector<Slot> member_slots(const Slot& record) {
  std::vector<Slot> slots;
  for (const SourceMember& member : record.type.members) {
    Slot slot{member.name, record.path + "." + member.name, member.type, member.declaration,
              record.is_in_constant};
    std::int64_t count = 1;
    if (!member.type.is_number() || member.type.pointers > 0) {
      count = std::exchange(slot.type.elements, 1).value_or(0);
      if (std::exchange(slot.type.is_array, false)) slot.name.clear();
    }
    constexpr std::int64_t most_elements = 4096;
    if (count == 0 || count > most_elements) return {};
    slots.insert(slots.end(), count, slot);
  }
  return slots;
}

class ArgumentMatcher {
 public:
  ArgumentMatcher(const KernelFile& file, const OutlinedFunction& entry)
      : file_(file), entry_(entry) {}

  ArgumentsByPath result;

  void match_list(const std::vector<KernelArgument*>& arguments, const std::vector<Slot>& slots,
                  const std::string& key, const std::string& owner) {
    std::vector<std::string> names;
    for (const Slot& slot : slots)
      names.push_back(slot.name.empty() ? spelled(slot.declaration->specifiers) : slot.name);
    const auto position = [&](const KernelArgument* argument) {
      return static_cast<std::size_t>(std::ranges::find(names, last_name(argument->name)) -
                                      names.begin());
    };
    if (arguments.size() != slots.size()) {
      std::vector<std::string> lacking = names;
      std::vector<std::string_view> spare;
      for (const KernelArgument* argument : arguments) {
        if (std::erase(lacking, last_name(argument->name)) == 0)
          spare.push_back(last_name(argument->name));
      }
      throw InputError(fmt::format("{}: the spec gives {}, but {} has {} ({}); {}", key,
                                   arguments.size(), owner, slots.size(), fmt::join(names, ", "),
                                   spare.empty() ? fmt::format("add {}", fmt::join(lacking, ", "))
                                   : lacking.empty()
                                       ? fmt::format("remove {}", fmt::join(spare, ", "))
                                       : "give one for each, in that order"));
    }
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const std::size_t own = position(arguments[i]);
      if (own == i || own == slots.size()) continue;
      refuse_argument(*arguments[i], slots[i], "it",
                      fmt::format("list them in the order {}", fmt::join(names, ", ")));
    }
    for (std::size_t i = 0; i < slots.size(); ++i) match(*arguments[i], slots[i]);
  }

  void match_constant_variable(KernelArgument& argument) {
    std::vector<std::string_view> names;
    std::vector<const Declaration*> found;
    for (const auto& [name, variable] : file_.outline.variables) {
      if (!has_token(variable.specifiers, "__constant__")) continue;
      names.push_back(name);
      if (name == argument.name) found.push_back(&variable);
    }
    if (found.empty()) {
      throw InputError(fmt::format(
          "kernel.arguments.{}: the kernel's file has no __constant__ variable of this name; {}",
          argument.name,
          names.empty() ? "give a pointer parameter the kind in"
                        : suggestion(argument.name, names)));
    }
    const Slot slot{argument.name, argument.name, file_.file_scope().type_of(*found.back()),
                    found.back(), true};
    if (slot.type.pointers > 0) return;
    if (argument.is_struct()) return slot.type.is_array ? void() : match_struct(argument, slot);
    match_elements(argument, slot);
    const std::int64_t bytes = bytes_of(slot.type);
    if (!argument.count.empty() || !argument.data.empty() || bytes == 0) return;
    const std::int64_t room = bytes / block_bytes(argument.format);
    if (argument.values.size() <= 1 && room > 0) argument.count = std::to_string(room);
    if (std::ssize(argument.values) <= room * argument.format.channels) return;
    refuse_argument(argument, slot, fmt::format("{} values", argument.values.size()),
                    "give no more than it holds");
  }

 private:
  /// The size of a number, or of a struct of like numbers, with its array's sides. It is else 0.
  static std::int64_t bytes_of(const SourceType& type) {
    std::int64_t bytes = type.is_number() ? type.element_bytes() : 0;
    for (const SourceMember& member : type.members) {
      const SourceType& first = type.members[0].type;
      if (bytes_of(member.type) == 0 || member.type.element_bytes() != first.element_bytes() ||
          !member.type.is_number() || !type.is_plain_record() || type.align_bytes > 0)
        return 0;
      bytes += bytes_of(member.type);
    }
    return type.pointers > 0 ? 0 : bytes * type.elements.value_or(0);
  }

  void match(KernelArgument& argument, const Slot& slot) {
    using enum SourceType::Kind;
    const SourceType& type = slot.type;
    if (argument.kind == ArgumentKind::texture || argument.kind == ArgumentKind::sampler)
      result.emplace(slot.path, &argument);
    if (type.pointers > 0) return match_pointer(argument, slot);
    if (type.kind == unknown || type.kind == old_reference) return;
    if (argument.kind == ArgumentKind::texture && type.kind == integer &&
        type.element_bytes() == 8) {
      throw InputError(
          fmt::format("{}: the handle {} is declared as a plain integer, so its reads "
                      "can't be redirected; declare it as a cudaTextureObject_t",
                      place_of(slot.declaration->place()), slot.path));
    }
    const ArgumentKind kind = type.kind == texture   ? ArgumentKind::texture
                              : type.kind == surface ? ArgumentKind::surface
                              : type.kind == sampler ? ArgumentKind::sampler
                                                     : ArgumentKind::scalar;
    // A struct in constant memory may have a handle that the kernel doesn't read.
    if (slot.is_in_constant && kind != ArgumentKind::scalar && argument.is_long) return;
    if (argument.kind != kind) {
      refuse_argument(argument, slot, fmt::format("the kind {}", name_of(argument.kind)),
                      type.kind == record ? "give its members"
                      : kind == ArgumentKind::scalar
                          ? "give a type and a value"
                          : fmt::format("give it the kind {}", name_of(kind)));
    }
    if (argument.is_struct()) return match_struct(argument, slot);
    if (kind == ArgumentKind::scalar) match_value(argument, slot);
  }

  void match_struct(KernelArgument& argument, const Slot& slot) {
    const SourceType& type = slot.type;
    if (type.is_number() && type.channels == 1 && !type.is_array)
      refuse_argument(argument, slot, "a struct",
                      fmt::format("give it the type {}", type.spec_name()));
    argument.align_bytes = std::max(argument.align_bytes, type.align_bytes);
    const std::vector<Slot> slots = member_slots(slot);
    if (!type.is_plain_record() || slots.empty()) return;
    // The spec may have made a struct of an array.
    if (slots.size() != argument.members.size() && std::ranges::count(slots, "", &Slot::name) > 0)
      return;
    std::vector<KernelArgument*> members;
    for (KernelArgument& member : argument.members) members.push_back(&member);
    match_list(members, slots, "kernel.arguments." + argument.name + ".members", slot.shown());
  }

  void match_value(KernelArgument& argument, const Slot& slot) const {
    const SourceType& type = slot.type;
    if (slot.path.find('.') != std::string::npos)
      argument.align_bytes = std::max(argument.align_bytes, type.align_bytes);
    const int channels = argument.format.channels;
    // As in a buffer, one number fills a whole array.
    std::vector<std::string>& values = argument.value;
    if (type.is_number() && type.channels == channels && type.elements > 1 &&
        *type.elements <= 65536 && std::ranges::count(values, values[0]) == channels &&
        std::ssize(values) == channels)
      values.resize(*type.elements * channels, std::string(values[0]));
    const std::int64_t elements = std::ssize(argument.value) / channels;
    const int stored = file_.is_opencl() && channels == 3 ? 4 : channels;
    const bool fits = elements * stored * channel_bytes_of(argument) == bytes_of(type);
    const std::string given = elements == 1
                                  ? argument.type_name()
                                  : fmt::format("{} of {}", elements, argument.type_name());
    if (type.kind == SourceType::Kind::record) {
      if (type.holds_texture() || (bytes_of(type) > 0 && !fits))
        refuse_argument(argument, slot, given, "give its members");
      return;
    }
    if (has_like_channels(argument, type) && (fits || !type.elements)) {
      // A vector is aligned more than a list of its channels.
      if (type.channels != stored && type.channels != 3)
        argument.align_bytes = std::max(
            argument.align_bytes, std::min(type.element_bytes(), file_.is_opencl() ? 128 : 16));
      if (type.channels >= stored) return;
    }
    refuse_argument(
        argument, slot, given,
        fmt::format("give it the type {}{}", type.spec_name(),
                    type.is_array && type.elements
                        ? fmt::format(", and a value for each of its {} elements", *type.elements)
                        : ""));
  }

  void match_pointer(KernelArgument& argument, const Slot& slot) {
    using enum SourceType::Space;
    const SourceType& type = slot.type;
    const std::string given = fmt::format("the kind {}", name_of(argument.kind));
    // A pointer that the kernel doesn't follow may be given as the number 0.
    if (argument.is_long && argument.value == std::vector<std::string>{"0"}) return;
    if ((type.space == local) != (argument.kind == ArgumentKind::local)) {
      refuse_argument(argument, slot, given,
                      type.space == local ? "give it the kind local, and a count"
                                          : "give it the kind in, out or inout");
    }
    const bool is_buffer =
        argument.kind == ArgumentKind::in || argument.kind == ArgumentKind::out ||
        argument.kind == ArgumentKind::inout || argument.kind == ArgumentKind::local;
    if (!is_buffer && !(argument.kind == ArgumentKind::constant && type.space == constant)) {
      refuse_argument(argument, slot, given,
                      type.space == constant ? "give it the kind constant"
                                             : "give it the kind in, out or inout");
    }
    if (argument.is_written() && type.pointers == 1 &&
        (type.space == constant || (type.is_const && !is_cast(slot.name)))) {
      refuse_argument(argument, slot, given,
                      fmt::format("the kernel can't write there, so give it the kind {}",
                                  type.space == constant ? "constant" : "in"));
    }
    if (type.pointers > 1) return;
    if (argument.is_struct()) return match_struct(argument, slot);
    if (!is_cast(slot.name)) match_elements(argument, slot);
  }

  static void match_elements(const KernelArgument& argument, const Slot& slot) {
    const SourceType& type = slot.type;
    if (!type.is_number()) return;
    const int bytes = block_bytes(argument.format);
    const bool is_packed = type.kind == SourceType::Kind::integer && !has_floats(argument) &&
                           bytes == type.element_bytes();
    const bool has_own_size = !argument.count.empty() || !argument.data.empty() ||
                              argument.values.size() > 1 || slot.is_in_constant;
    // Numbers may make up the kernel's vectors, if the spec says how many there are.
    const bool fills =
        bytes % type.element_bytes() == 0 || (type.element_bytes() % bytes == 0 && has_own_size);
    if (is_packed || (has_like_channels(argument, type) && fills)) return;
    const bool is_long = type.kind == SourceType::Kind::integer && type.channel_bytes == 8;
    refuse_argument(
        argument, slot, argument.type_name(),
        fmt::format("give it the type {}",
                    is_long ? fmt::format("u32x{}", 2 * type.channels) : type.spec_name()));
  }

  /// Whether the entry casts the pointer to another type, as it does one to rows with a pitch.
  [[nodiscard]] bool is_cast(const std::string& name) const {
    const TokenSpan body = entry_.body;
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i].text != "*" || !is_among(text_at(body, i + 1), {")", ">"})) continue;
      // A cast to bytes is only a step towards a row.
      if (is_among(text_at(body, i - 1), {"char", "uchar", "uint8_t"})) continue;
      std::size_t next = i + 2;
      while (is_among(text_at(body, next), {"(", "&"})) ++next;
      if (text_at(body, next + 1) == ".") next += 2;
      if (text_at(body, next) == name) return true;
    }
    return false;
  }

  const KernelFile& file_;
  const OutlinedFunction& entry_;
};

}  // namespace

ArgumentsByPath match_arguments(const KernelFile& file, const OutlinedFunction& entry,
                                UserKernel& kernel) {
  ArgumentMatcher matcher(file, entry);
  const TypeScope scope = file.entry_scope();
  std::vector<Slot> slots;
  for (const Declaration& parameter : entry.parameters) {
    if (has_token(parameter.declarator, "...")) return {};
    SourceType type = scope.type_of(parameter);
    // A parameter that is declared as an array is a pointer.
    type.pointers += std::exchange(type.is_array, false) ? 1 : 0;
    slots.push_back({parameter.name, parameter.name, std::move(type), &parameter});
  }
  std::vector<KernelArgument*> passed;
  for (KernelArgument& argument : kernel.arguments) {
    if (argument.kind == ArgumentKind::constant && !file.is_opencl()) {
      matcher.match_constant_variable(argument);
    } else {
      passed.push_back(&argument);
    }
  }
  matcher.match_list(passed, slots, "kernel.arguments",
                     fmt::format("{} ({})", entry.name, place_of(entry.head.back())));
  return std::move(matcher.result);
}

}  // namespace textune
