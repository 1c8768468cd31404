#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/text.hpp"
#include "engine/warps/touches.hpp"
#include "simulator/model/host_pointers.hpp"
#include "ui/warps/warp_colours.hpp"
#include "ui/warps/warps.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

using simulator::Step;
using simulator::warp_size;

// The rows of the strip, from its top, in font heights.
constexpr float strip_text_size = 0.86F;
constexpr float lanes_top = 1.15F;
constexpr float lanes_bottom = 1.85F;
constexpr float memory_top = 3.0F;
constexpr float memory_bottom = 4.7F;
constexpr float strip_bottom = 6.8F;

// Draws a step as a row of lanes, with a line from each to the place that it touches in a row of memory below.
class StepDrawing {
 public:
  StepDrawing(const Step& step, const Rect& area) : step_(step), area_(area) {}

  void lanes() {
    for (int lane = 0; lane < warp_size; ++lane) {
      const bool is_active = simulator::has_lane(step_.lanes, lane);
      box(across(lane, warp_size), across(lane + 1, warp_size) - 1, lanes_top, lanes_bottom,
          is_active ? colour_ : colours::idle);
    }
  }

  // Neighbouring sectors stand together, and a wider gap stands for memory that is not touched.
  void sectors() {
    constexpr float least_slots = 4;
    const std::vector<Sector> all = sectors_of(step_);
    const float gap = all.size() > 16 ? 0.1F : 0.25F;
    std::vector<float> starts;
    for (const Sector& sector : all) {
      const bool follows = starts.empty() || sector.address == (&sector)[-1].address + simulator::sector_bytes;
      starts.push_back((starts.empty() ? 0 : starts.back() + 1) + (follows ? 0 : gap));
    }
    if (starts.empty()) return;
    const float slots = std::max(starts.back() + 1, least_slots);
    const float margin = (slots - starts.back() - 1) / 2;
    const auto x_of = [&](std::size_t index, float byte) {
      return across(margin + starts[index] + 0.96F * byte / simulator::sector_bytes, slots);
    };

    for (std::size_t index = 0; index < all.size(); ++index) {
      box(x_of(index, 0), x_of(index, simulator::sector_bytes), memory_top, memory_bottom, colours::wasted);
      for_each_stretch(all[index].used, [&](int first, int end) {
        box(x_of(index, static_cast<float>(first)), x_of(index, static_cast<float>(end)), memory_top, memory_bottom,
            colour_);
      });
    }
    for (const int lane : simulator::Lanes{step_.lanes}) {
      const simulator::Address address = step_.addresses.at(lane);
      const auto sector = std::prev(std::ranges::upper_bound(all, address, {}, &Sector::address));
      link(lane, x_of(sector - all.begin(),
                      static_cast<float>(address - sector->address) + static_cast<float>(step_.bytes) / 2));
    }
  }

  // Each bank is a pile of the distinct words that it serves. Words beyond those that the lanes' width needs take a
  // further pass.
  void banks() {
    const auto words = words_in_banks(step_);
    const auto tallest =
        static_cast<int>(std::ranges::max(words, {}, [](const auto& bank) { return bank.size(); }).size());
    const float height = (memory_bottom - memory_top) / static_cast<float>(std::max(tallest, 2));
    const int free_words = step_.cost - conflicts_of(step_);
    for (int bank = 0; bank < shared_banks; ++bank) {
      const float left = across(bank, shared_banks);
      const float right = across(bank + 1, shared_banks) - 1;
      box(left, right, memory_top, memory_bottom, colours::field);
      for (int word = 0; word < std::ssize(words.at(bank)); ++word) {
        const float top = memory_top + static_cast<float>(word) * height;
        box(left, right, top, top + 0.9F * height, word < free_words ? colour_ : colours::bad);
      }
    }
    for (const int lane : simulator::Lanes{step_.lanes})
      link(lane, across(static_cast<float>(step_.addresses.at(lane) / 4 % shared_banks) + 0.5F, shared_banks));
  }

 private:
  template <class Visit>
  static void for_each_stretch(const std::bitset<simulator::sector_bytes>& bits, const Visit& visit) {
    for (auto left = static_cast<std::uint32_t>(bits.to_ulong()); left != 0;) {
      const int first = std::countr_zero(left);
      const int end = first + std::countr_one(left >> first);
      visit(first, end);
      left &= ~static_cast<std::uint32_t>(low_bits(end));
    }
  }

  template <class Number>
  [[nodiscard]] float across(Number place, std::type_identity_t<Number> places) const {
    return area_.min.x + (area_.max.x - area_.min.x) * static_cast<float>(place) / static_cast<float>(places);
  }

  void box(float left, float right, float top, float bottom, Pixel colour) {
    draw_.AddRectFilled({left, area_.min.y + em(top)}, {std::max(right, left + 1), area_.min.y + em(bottom)}, colour);
  }

  void link(int lane, float x) {
    draw_.AddLine({across(static_cast<float>(lane) + 0.4F, warp_size), area_.min.y + em(lanes_bottom)},
                  {x, area_.min.y + em(memory_top) - 1}, colours::faded(colour_, 0.45F));
  }

  const Step& step_;
  Rect area_;
  Pixel colour_ = colours::of_step(step_);
  ImDrawList& draw_ = *ImGui::GetWindowDrawList();
};

std::string describe_lane(const WarpReplay& replay, const Step& step, int lane) {
  if (!simulator::has_lane(step.lanes, lane)) return fmt::format("Lane {} is idle", lane);
  if (step.kind == Step::Kind::barrier) return fmt::format("Lane {} waits", lane);
  const simulator::Address address = step.addresses.at(lane);
  std::string place = fmt::format("address {:#x}", address);
  if (step.space == ptx::Space::shared) {
    place = fmt::format("byte {} of shared memory, in bank {}", format_count(static_cast<std::int64_t>(address)),
                        address / 4 % shared_banks);
  } else if (const KernelArray* array = replay.array_at(address);
             array != nullptr && step.space == ptx::Space::global) {
    place = fmt::format("byte {} of {}",
                        format_count(static_cast<std::int64_t>(address - simulator::address_of(array->start))),
                        array->name);
  }
  return fmt::format("Lane {}: {} at {}\nIts bits are {:#x}", lane,
                     step.bytes == 1 ? "1 byte" : fmt::format("{} bytes", step.bytes), place, step.values.at(lane));
}

std::string why_no_replay(const Workspace& workspace, const WarpStatus& status) {
  if (!status.lack.empty()) return "No warp to show: " + status.lack + ".";
  return workspace.snapshot().running ? "Pause, or click the picture, to replay a warp." : "Replaying…";
}

}  // namespace

float lane_strip_height() { return std::round(em(strip_bottom)) + ImGui::GetStyle().ItemSpacing.y; }

void draw_lane_strip(const Workspace& workspace, std::size_t pane) {
  const WarpStatus& status = workspace.snapshot().panes[pane].warps;
  draw_lanes(workspace.warps, status.replay.get(), why_no_replay(workspace, status), pane);
}

void draw_lanes(const WarpView& view, const WarpReplay* replayed, const std::string& why_none, std::size_t pane) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, std::round(em(strip_bottom))});
  mark(fmt::format("lanes {}", pane));
  const Rect area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const auto write = [&](float top, const std::string& text, Pixel colour, bool wraps) {
    const float room = area.max.x - area.min.x;
    const float size =
        wraps ? em(strip_text_size) : std::clamp(std::floor(em(room / width_of(text))), em(0.7F), em(strip_text_size));
    ImGui::GetWindowDrawList()->AddText(nullptr, size, {area.min.x, area.min.y + em(top)}, colour, text.c_str(),
                                        nullptr, wraps ? room : 0);
  };
  const Step* const step = replayed != nullptr ? view.step_of(*replayed) : nullptr;
  if (step == nullptr) {
    write(0, replayed != nullptr ? "This warp touches no memory. Click elsewhere." : why_none, colours::faint, true);
    return;
  }

  const WarpReplay& replay = *replayed;
  const int line = replay.lines.at(step->line).line;
  const bool has_ended = view.position >= replay.steps.size();
  write(0, (line == 0 ? "" : fmt::format("line {}: ", line)) + action_of(replay, *step),
        has_ended ? colours::faint : colours::text, false);
  StepDrawing drawing(*step, area);
  drawing.lanes();
  if (step->kind != Step::Kind::barrier && step->space == ptx::Space::global) drawing.sectors();
  if (step->kind != Step::Kind::barrier && step->space == ptx::Space::shared) drawing.banks();
  write(memory_bottom + 0.15F, cost_of(*step), colours::text, false);
  const int idle = warp_size - std::popcount(step->lanes);
  write(memory_bottom + 1.05F,
        fmt::format("access {} of {}{}{}", format_count(static_cast<std::int64_t>(view.position_in(replay)) + 1),
                    format_count(std::ssize(replay.steps)), replay.cut ? "+" : "",
                    idle == 0 ? "" : fmt::format("; {} idle", idle)),
        colours::faint, false);

  if (!ImGui::IsItemHovered()) return;
  const float share = (ImGui::GetIO().MousePos.x - area.min.x) / (area.max.x - area.min.x);
  hint(describe_lane(replay, *step, std::clamp(static_cast<int>(share * warp_size), 0, warp_size - 1)));
}

}  // namespace warpscope::ui
