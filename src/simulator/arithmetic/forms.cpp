#include "simulator/arithmetic/forms.hpp"

#include <algorithm>
#include <map>

namespace warpscope::simulator::arithmetic {
namespace {

constexpr auto type_names = std::to_array<std::string_view>(
    {"pred", "b8",  "b16", "b32", "b64",   "b128", "u8",     "u16", "u32", "u64",   "s8",
     "s16",  "s32", "s64", "f16", "f16x2", "bf16", "bf16x2", "f32", "f64", "opaque"});

u32 flags_of(std::string_view modifier) {
  using enum Options::Flag;
  // clang-format off
  static const std::map<std::string_view, u32> flags = {
      {"rz", towards_zero}, {"rm", downwards}, {"rp", upwards},
      {"rni", to_integer}, {"rzi", to_integer | towards_zero}, {"rmi", to_integer | downwards}, {"rpi", to_integer | upwards},
      {"ftz", flush}, {"sat", saturate}, {negated_product, negate_product}, {negated_addend, negate_addend},
      {"eq", equal},  {"equ", equal | unordered},         {"ne", less | greater},  {"neu", less | greater | unordered},
      {"lt", less},   {"ltu", less | unordered},          {"le", less | equal},    {"leu", less | equal | unordered},
      {"gt", greater}, {"gtu", greater | unordered},      {"ge", greater | equal}, {"geu", greater | equal | unordered},
      {"lo", less}, {"ls", less | equal}, {"hi", greater}, {"hs", greater | equal},
      {"num", less | equal | greater}, {"nan", unordered}, {"or", with_or}, {"xor", with_xor}};
  // clang-format on
  const auto found = flags.find(modifier);
  return found == flags.end() ? 0 : found->second;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> words;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    words.push_back(text.substr(0, end));
  }
  words.push_back(text);
  return words;
}

std::vector<std::string> expand(std::string_view pattern) {
  std::vector<std::string> texts{""};
  while (!pattern.empty()) {
    const bool is_choice = pattern.starts_with('{');
    const std::string_view piece = pattern.substr(0, is_choice ? pattern.find('}') + 1 : pattern.find('{'));
    std::vector<std::string> longer;
    for (const std::string_view choice : split(is_choice ? piece.substr(1, piece.size() - 2) : piece, ',')) {
      for (const std::string& text : texts) longer.push_back(text + std::string(choice));
    }
    texts = std::move(longer);
    pattern.remove_prefix(piece.size());
  }
  return texts;
}

std::string key_of(std::string_view opcode, std::vector<std::string_view> modifiers, std::span<const ptx::Type> types,
                   std::size_t outputs, std::size_t inputs) {
  std::ranges::sort(modifiers);
  std::string key(opcode);
  for (const std::string_view modifier : modifiers) key.append(".").append(modifier);
  for (const ptx::Type type : types) key += suffix_of(type);
  return key.append(" ").append(std::to_string(outputs)).append(" ").append(std::to_string(inputs));
}

}  // namespace

std::string suffix_of(ptx::Type type) { return std::string(".").append(type_names.at(static_cast<std::size_t>(type))); }

const Forms& Forms::all() {
  static const Forms table = [] {
    Forms forms;
    for (const auto add_forms : {add_integer_forms, add_bit_forms, add_move_forms, add_comparison_forms, add_real_forms,
                                 add_approximate_forms, add_conversion_forms}) {
      add_forms(forms);
    }
    return forms;
  }();
  return table;
}

const Form* Forms::find(const ptx::Instruction& instruction, std::size_t outputs, std::size_t inputs) const {
  const auto found =
      by_key_.find(key_of(instruction.opcode, {instruction.modifiers.begin(), instruction.modifiers.end()},
                          instruction.types, outputs, inputs));
  return found == by_key_.end() ? nullptr : &forms_[found->second];
}

void Forms::add(std::string_view pattern, const Form& form) {
  for (const std::string& mnemonic : expand(pattern)) {
    Form spelt = form;
    spelt.mnemonic = mnemonic;
    const std::vector<std::string_view> words = split(mnemonic, '.');
    std::vector<std::string_view> modifiers;
    std::vector<ptx::Type> types;
    for (const std::string_view word : std::span(words).subspan(1)) {
      if (const auto* name = std::ranges::find(type_names, word); name != type_names.end()) {
        types.push_back(static_cast<ptx::Type>(name - type_names.begin()));
      } else {
        modifiers.push_back(word);
        spelt.traits.options.bits |= flags_of(word);
      }
    }
    std::string key = key_of(words[0], std::move(modifiers), types, form.outputs.size(), form.inputs.size());
    if (by_key_.try_emplace(std::move(key), forms_.size()).second) forms_.push_back(std::move(spelt));
  }
}

}  // namespace warpscope::simulator::arithmetic
