#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "workloads/life/model/notations.hpp"
#include "workloads/life/model/rule_parts.hpp"

namespace warpscope::life {

// The inside of the popup that changes the rule.
class RuleEditor {
 public:
  RuleEditor();

  // Returns the text of a new rule.
  std::optional<std::string> draw(const Rule& rule);

 private:
  void draw_presets();
  void draw_blocks(const BlockRule& rule);
  void draw_side(const BlockRule& rule, unsigned centre);
  void draw_arrangements(const BlockRule& rule, unsigned centre, int count);
  void draw_range(const RangeRule& rule);
  void draw_text(const std::string& id, const std::string& text, const char* tooltip);
  // It gives the number once the user has settled on it.
  std::optional<int> slider(const std::string& name, int value, int least, int most, const char* format,
                            const char* tooltip);

  std::array<std::vector<RulePart>, 9> arrangements_;  // by count
  unsigned neighbourhood_ = moore_cells;
  std::array<int, 2> opened_count_{3, 2};  // whose arrangements show, for birth and for survival
  std::optional<Rule> spelled_;            // what the next two were made from
  std::string text_;
  std::string map_;
  std::string held_;  // the slider or field that is being changed, and its draft
  int held_number_ = 0;
  std::string held_text_;
  std::optional<std::string> result_;
};

}  // namespace warpscope::life
