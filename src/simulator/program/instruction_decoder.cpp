#include "simulator/program/instruction_decoder.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

void is_in_window(const Rows& rows, LaneMask /*active*/, std::uint32_t space) {
  *rows.out[0] = row_of(
      [&](int lane) { return space_of_window((*rows.in[1])[lane]) == static_cast<ptx::Space>(space) ? all_lanes : 0; });
}

void bound_at_zero(const Rows& rows, LaneMask /*active*/, std::uint32_t takes_larger) {
  *rows.out[0] = row_of([&](int lane) {
    const auto a = static_cast<std::int32_t>((*rows.in[0])[lane]);
    const auto b = static_cast<std::int32_t>((*rows.in[1])[lane]);
    return std::max(takes_larger != 0 ? std::max(a, b) : std::min(a, b), 0);
  });
}

// Modifiers of loads and stores that are understood. Most are hints to a cache.
bool is_access_modifier(const std::string& modifier) {
  static const std::set<std::string_view> known{
      "global",   "const",   "shared",  "shared::cta", "local", "param", "v2",           "v4",         "weak",
      "volatile", "relaxed", "acquire", "release",     "cta",   "gpu",   "sys",          "nc",         "ca",
      "cg",       "cs",      "lu",      "cv",          "wb",    "wt",    "param::entry", "param::func"};
  return known.contains(modifier) || modifier.starts_with("L1::") ||
         (modifier.starts_with("L2::") && modifier != "L2::cache_hint");
}

Call::Callee built_in(const std::string& name) {
  if (name == "vprintf") return Call::Callee::vprintf;
  if (name == "__assertfail") return Call::Callee::assert_fail;
  if (name == "malloc") return Call::Callee::malloc;
  if (name == "free") return Call::Callee::free;
  if (name.starts_with("__cudaCDP") || name.starts_with("cudaLaunchDevice") || name.starts_with("cudaGetParameter"))
    throw NotSimulated("a launch or a CUDA call from the device (" + name + ")");
  throw NotSimulated("the function " + ptx::readable_name(name) + ", which this file does not define");
}

}  // namespace

Operation InstructionDecoder::decode(std::size_t index) {
  using enum Operation::Kind;
  using Decoder = InstructionDecoder;
  static const std::map<std::string_view, Operation::Kind> without_operands{{"ret", ret},
                                                                            {"exit", exit},
                                                                            {"trap", trap},
                                                                            {"brkpt", trap},
                                                                            {"membar", fence},
                                                                            {"fence", fence},
                                                                            {"nanosleep", nothing},
                                                                            {"prefetch", nothing},
                                                                            {"prefetchu", nothing},
                                                                            {"pmevent", nothing},
                                                                            {"griddepcontrol", nothing}};
  static const std::map<std::string_view, void (Decoder::*)()> with_operands{
      {"cvta", &Decoder::convert_address}, {"isspacep", &Decoder::test_space},
      {"ld", &Decoder::load_or_store},     {"ldu", &Decoder::load_or_store},
      {"st", &Decoder::load_or_store},     {"atom", &Decoder::atomic},
      {"red", &Decoder::atomic},           {"bra", &Decoder::branch},
      {"brx", &Decoder::branch},           {"call", &Decoder::call},
      {"bar", &Decoder::barrier},          {"barrier", &Decoder::barrier},
      {"shfl", &Decoder::shuffle},         {"vote", &Decoder::vote},
      {"match", &Decoder::match},          {"activemask", &Decoder::active_mask},
      {"redux", &Decoder::reduction}};

  index_ = index;
  instruction_ = &function_.instructions[index];
  operation_ = {};
  if (const auto simple = without_operands.find(instruction_->opcode); simple != without_operands.end())
    return {.kind = simple->second};
  const auto found = with_operands.find(instruction_->opcode);
  (this->*(found != with_operands.end() ? found->second : &Decoder::computation))();
  return operation_;
}

const ptx::Operand& InstructionDecoder::operand(std::size_t index) const {
  if (index >= instruction_->operands.size()) throw NotSimulated();
  return instruction_->operands[index];
}

ptx::Type InstructionDecoder::type() const {
  if (instruction_->types.size() != 1) throw NotSimulated();
  return instruction_->types.front();
}

ptx::Space InstructionDecoder::space() const {
  for (const std::string& modifier : instruction_->modifiers) {
    if (modifier == "global") return ptx::Space::global;
    if (modifier == "const") return ptx::Space::constant;
    if (modifier == "shared" || modifier == "shared::cta") return ptx::Space::shared;
    if (modifier == "local") return ptx::Space::local;
    if (modifier.starts_with("param")) return ptx::Space::param;
    if (modifier == "shared::cluster") throw NotSimulated();
  }
  return ptx::Space::generic;
}

template <class Mode>
void InstructionDecoder::choose_mode(std::initializer_list<std::pair<std::string_view, Mode>> modes) {
  const auto found = std::ranges::find_if(modes, [&](const auto& mode) { return instruction_->has(mode.first); });
  if (found == modes.end()) throw NotSimulated();
  operation_.mode = static_cast<std::uint8_t>(found->second);
}

void InstructionDecoder::read(std::size_t index, ptx::Type as) { rows_.add_input(operation_, {operand(index), as}); }

void InstructionDecoder::write(ptx::Type as) { rows_.add_output(operation_, {operand(0), as}); }

// A value, and the predicate that may come with it: d|p.
void InstructionDecoder::write_pair() {
  if (operand(0).kind != ptx::Operand::Kind::pair) {
    write(ptx::Type::b32);
    return;
  }
  for (const ptx::Operand& part : operand(0).parts) rows_.add_output(operation_, {part});
}

// The table of forms holds what compute capability 7.5 has. This one came with 9.0.
void InstructionDecoder::extreme_with_relu() {
  if (type() != ptx::Type::s32) throw NotSimulated();
  operation_ = {
      .kind = Operation::Kind::compute, .options = instruction_->opcode == "max" ? 1U : 0U, .compute = bound_at_zero};
  read(1);
  read(2);
  write(ptx::Type::s32);
}

void InstructionDecoder::computation() {
  if (instruction_->has("relu") && (instruction_->opcode == "min" || instruction_->opcode == "max")) {
    extreme_with_relu();
    return;
  }
  const std::optional<Computation> found = computation_for(*instruction_);
  if (!found) throw NotSimulated();
  operation_ = {.kind = Operation::Kind::compute,
                .options = found->options,
                .compute = found->compute,
                .dependence = found->dependence};
  for (const Use& input : found->inputs) rows_.add_input(operation_, input);
  for (const Use& output : found->outputs) rows_.add_output(operation_, output);
}

void InstructionDecoder::convert_address() {
  operation_ = {
      .kind = Operation::Kind::compute, .options = 2, .compute = copy_rows, .dependence = Dependence::moves_bits};
  if (ptx::bytes_of(type()) != 8) throw NotSimulated();
  const bool is_frame = space() == ptx::Space::param && !function_.is_kernel;
  if (const std::uint32_t window = is_frame ? local_window : window_of(space()); window != 0) {
    read(1);
    rows_.add_input(operation_, instruction_->has("to") ? 0 : window);
  } else {
    read(1, ptx::Type::u64);
  }
  write(ptx::Type::u64);
}

void InstructionDecoder::test_space() {
  // Constant and global memory have one range of addresses here.
  if (space() == ptx::Space::constant) throw NotSimulated();
  operation_ = {
      .kind = Operation::Kind::compute, .options = static_cast<std::uint32_t>(space()), .compute = is_in_window};
  read(1, ptx::Type::u64);
  write(ptx::Type::pred);
}

void InstructionDecoder::begin_access(Operation::Kind kind) {
  const int elements = instruction_->has("v4") ? 4 : 1 + static_cast<int>(instruction_->has("v2"));
  const int element_bytes = ptx::bytes_of(type());
  const int parts = elements * std::max(element_bytes / 4, 1);
  if (parts > 4 || instruction_->operands.size() < 2) throw NotSimulated();
  operation_.kind = kind;
  operation_.access = {.space = space(),
                       .kind = roles_.kind(index_),
                       .part_bytes = static_cast<std::uint8_t>(std::min(element_bytes, 4)),
                       .parts = parts,
                       .is_signed = ptx::is_signed(type()),
                       .may_be_padding = roles_.may_be_padding(index_),
                       .acquires = roles_.acquires(index_),
                       .releases = instruction_->has("release") || instruction_->has("acq_rel")};
}

void InstructionDecoder::load_or_store() {
  if (!std::ranges::all_of(instruction_->modifiers, is_access_modifier)) throw NotSimulated();
  const bool loads = instruction_->opcode != "st";
  begin_access(loads ? Operation::Kind::load : Operation::Kind::store);
  rows_.add_address(operation_, operand(loads ? 1 : 0));

  const ptx::Operand& data = operand(loads ? 0 : 1);
  for (const ptx::Operand& element :
       data.kind == ptx::Operand::Kind::vector ? std::span(data.parts) : std::span(&data, 1)) {
    if (loads) {
      rows_.add_output(operation_, {element, type()});
    } else {
      rows_.add_input(operation_, {element, type()});
    }
  }
  if ((loads ? operation_.output_count : operation_.input_count - 2) != operation_.access.parts) throw NotSimulated();
}

void InstructionDecoder::atomic() {
  begin_access(Operation::Kind::atomic);
  Access& access = operation_.access;
  access.combine_global = combination_for(*instruction_, false);
  access.combine_shared = combination_for(*instruction_, true);
  access.overwrites = instruction_->has("exch");
  if (access.combine_global == nullptr || access.combine_shared == nullptr || access.bytes() > 8 ||
      access.bytes() != static_cast<std::uint32_t>(ptx::bytes_of(type())))
    throw NotSimulated();

  const std::size_t address = instruction_->opcode == "atom" ? 1 : 0;
  rows_.add_address(operation_, operand(address));
  read(address + 1, type());
  if (instruction_->has("cas")) read(address + 2, type());
  if (address == 1) write(type());
}

void InstructionDecoder::branch() {
  const bool indexed = instruction_->opcode == "brx";
  const ptx::Operand& label = operand(indexed ? 1 : 0);
  if (label.kind != ptx::Operand::Kind::label) throw NotSimulated();
  operation_ = {.kind = Operation::Kind::branch, .target = label.index};
  if (!indexed) return;
  operation_ = {.kind = Operation::Kind::branch_table, .target = static_cast<int>(routine_.tables.size())};
  read(0);
  routine_.tables.push_back(function_.labels[label.index].table);
}

void InstructionDecoder::call() {
  operation_ = {.kind = Operation::Kind::call, .target = static_cast<int>(routine_.calls.size())};
  Call call{.function = operand(1).index};
  for (const ptx::Operand& result : operand(0).parts) call.results.push_back(rows_.range_of(result));
  for (const ptx::Operand& argument : operand(2).parts) call.arguments.push_back(rows_.range_of(argument));

  if (operand(1).kind != ptx::Operand::Kind::function) {
    call.callee = Call::Callee::pointer;
    read(1, ptx::Type::u64);
    kernel_.will_call_through_pointer();
  } else if (const ptx::Function& callee = kernel_.module().functions[call.function]; !callee.is_defined) {
    call.callee = built_in(callee.name);
    if (call.callee == Call::Callee::malloc || call.callee == Call::Callee::free)
      kernel_.facts().makes_own_pointers = true;
  } else {
    if (callee.is_kernel) throw NotSimulated("a launch from the device");
    kernel_.will_call(call.function);
  }
  routine_.calls.push_back(std::move(call));
}

void InstructionDecoder::barrier() {
  if (instruction_->has("warp")) {
    operation_ = {.kind = Operation::Kind::warp_sync, .mode = static_cast<std::uint8_t>(WarpSync::barrier)};
    read(0);
    return;
  }
  if (instruction_->has("cluster")) throw NotSimulated();
  using enum BarrierMode;
  operation_.kind = Operation::Kind::barrier;
  choose_mode<BarrierMode>({{"sync", sync}, {"arrive", arrive}, {"popc", count}, {"and", all}, {"or", any}});

  // bar.red has a result first, and a predicate last.
  const bool reduces = static_cast<BarrierMode>(operation_.mode) >= count;
  const std::size_t number = reduces ? 1 : 0;
  read(number);
  if (instruction_->operands.size() > (reduces ? 3 : 1)) {
    read(number + 1);
  } else {
    rows_.add_input(operation_, 0);
  }
  if (!reduces) return;
  read(instruction_->operands.size() - 1, ptx::Type::pred);
  write(type());
}

void InstructionDecoder::shuffle() {
  using enum WarpSync;
  operation_.kind = Operation::Kind::warp_sync;
  choose_mode<WarpSync>({{"up", shuffle_up}, {"down", shuffle_down}, {"bfly", shuffle_xor}, {"idx", shuffle_index}});
  for (const std::size_t index : {4, 1, 2, 3}) read(index);
  write_pair();
}

void InstructionDecoder::vote() {
  using enum WarpSync;
  operation_.kind = Operation::Kind::warp_sync;
  choose_mode<WarpSync>({{"all", vote_all}, {"any", vote_any}, {"uni", vote_uniform}, {"ballot", ballot}});
  read(2);
  read(1, ptx::Type::pred);
  write(ptx::Type::b32);
}

void InstructionDecoder::match() {
  operation_.kind = Operation::Kind::warp_sync;
  choose_mode<WarpSync>({{"any", WarpSync::match_any}, {"all", WarpSync::match_all}});
  if (ptx::bytes_of(type()) > 8) throw NotSimulated();
  read(2);
  read(1, type());
  write_pair();
}

void InstructionDecoder::reduction() {
  using enum WarpSync;
  if (type() == ptx::Type::f32) throw NotSimulated();
  operation_ = {.kind = Operation::Kind::warp_sync, .options = ptx::is_signed(type()) ? 1U : 0U};
  choose_mode<WarpSync>({{"add", reduce_add},
                         {"min", reduce_min},
                         {"max", reduce_max},
                         {"and", reduce_and},
                         {"or", reduce_or},
                         {"xor", reduce_xor}});
  read(2);
  read(1);
  write(ptx::Type::b32);
}

void InstructionDecoder::active_mask() {
  operation_ = {.kind = Operation::Kind::special, .mode = static_cast<std::uint8_t>(SpecialRegister::active_lanes)};
  write(ptx::Type::b32);
}

}  // namespace warpscope::simulator
