#include "ui/program/launch_pane.hpp"

#include <fmt/format.h>

#include "inspect/names.hpp"
#include "program/replay_warp.hpp"
#include "program/thrust_calls.hpp"

namespace warpscope::ui {

using program::Colouring;
using program::Monitor;

const inspect::Launch* LaunchPane::launch() const {
  return launch_ < 0 ? nullptr : &recording_->report.launches[launch_];
}

const program::Array* LaunchPane::array() const {
  return array_ == simulator::no_array ? nullptr : &recording_->arrays[array_];
}

std::string LaunchPane::title() const {
  const std::string name =
      launch_ < 0 ? inspect::short_kernel_name(choice.launch.kernel) : program::title_of(*recording_, *launch());
  return (choice.is_last_run ? "last: " : "") + name +
         (choice.launch.nth > 0 ? fmt::format(" ({})", choice.launch.nth + 1) : "");
}

bool LaunchPane::busy() const {
  return values.is_running() || accesses.is_running() || difference.is_running() || replay.is_running();
}

void LaunchPane::find_launch() {
  if (found_for_.launch != choice.launch && !finding_) warp_.reset();
  found_for_ = choice;
  launch_ = recording_ ? program::find_launch(recording_->report, choice.launch) : -1;
  array_ = simulator::no_array;
  const simulator::LaunchCapture* const capture = recording_ ? recording_->capture_of(launch_) : nullptr;
  if (capture == nullptr) return;
  const auto named = std::ranges::find(capture->after, choice.array, [&](const simulator::ArrayState& state) {
    return recording_->arrays[state.array].name;
  });
  array_ = named != capture->after.end() ? named->array : recording_->result_of(launch_);
}

void LaunchPane::request_arrays(const Wants& wants) {
  const simulator::ArrayState* const state =
      array() == nullptr ? nullptr : recording_->state_of(launch_, array_, wants.pictures.shows_after);
  if (state == nullptr) {
    values.clear();
    accesses.clear();
    difference.clear();
    return;
  }
  const auto chosen = wants.pictures.arrays.find(array()->name);
  const program::ArrayLayout layout =
      chosen == wants.pictures.arrays.end() ? array()->layout : chosen->second.layout_for(*array());
  values.request(fmt::format("{} {} {} {} {} {}", recording_->serial, state->contents, state->written, layout.summary(),
                             layout.pitch, layout.is_flat),
                 [recording = recording_, state, layout](const Monitor&) {
                   return program::ArrayValues(*recording, *state, layout);
                 });
  values.poll();

  // A large launch is replayed whole only when the user asks for what that alone can tell.
  const std::string of_accesses = fmt::format("{} {} {} {}", recording_->serial, launch_, array_, layout.type.bytes);
  const Colouring colouring = wants.pictures.colouring;
  if (program::is_quick_to_map(*launch()) || colouring == Colouring::writer || colouring == Colouring::reads ||
      element_) {
    accesses.request(of_accesses,
                     [recording = recording_, launch = launch_, array = array(), layout](const Monitor& monitor) {
                       return program::map_accesses(*recording, launch, *array, layout, monitor);
                     });
  } else if (accesses.value_key() != of_accesses) {
    accesses.clear();
  }
  accesses.poll();

  if (wants.baseline == nullptr || !wants.baseline->values.value() || !values.value()) {
    difference.clear();
    return;
  }
  difference.request(values.value_key() + wants.baseline->values.value_key(),
                     [own = values.value(), other = wants.baseline->values.value()](const Monitor&) {
                       return program::compare(*own, *other);
                     });
  difference.poll();
}

void LaunchPane::request_replay() {
  const simulator::Extent& grid = launch()->grid;
  const std::shared_ptr<const program::AccessMap>& map = accesses.value();
  if ((element_ || !warp_) && (accesses.is_running() || values.is_running())) return;
  if ((element_ || !warp_) && map && values.value() && !map->entries.empty()) {
    const program::ArrayLayout& layout = values.value()->layout;
    const std::int64_t middle = layout.bounds().height / 2 * layout.width + layout.width / 2;
    const program::AccessMap::Entry& entry =
        map->entries[layout.used_index(std::min(element_.value_or(middle), layout.used_count() - 1))];
    if (entry.is_touched()) warp_ = {entry.block, entry.thread / simulator::warp_size};
  }
  element_.reset();
  if (!warp_) warp_ = {std::int64_t{grid.y / 2} * grid.x + grid.x / 2, 0};
  replay.request(fmt::format("{} {} {} {}", recording_->serial, launch_, warp_->block, warp_->index),
                 [recording = recording_, launch = launch_, warp = *warp_](const Monitor& monitor) {
                   return program::replay_warp(*recording, launch, warp.block, warp.index, monitor.stop);
                 });
}

void LaunchPane::update(std::shared_ptr<const program::Recording> recording, const Wants& wants) {
  if (recording != recording_ || choice != found_for_) {
    recording_ = std::move(recording);
    find_launch();
    replay.clear();
  }
  request_arrays(wants);
  if (wants.shows_warps && recording_ && recording_->capture_of(launch_) != nullptr) request_replay();
  replay.poll();
}

void LaunchPane::choose_element(std::int64_t nth) { element_ = nth; }

void LaunchPane::move_warp(int by) {
  if (warp_) warp_->index += by;
}

void LaunchPane::choose_finding(const inspect::Place& place) {
  warp_ = {place.site.block, place.site.thread / simulator::warp_size};
  element_.reset();
  finding_ = place;
  replay.clear();
}

std::optional<std::size_t> LaunchPane::take_step_of_finding() {
  if (!finding_ || !replay.value()) return std::nullopt;
  const std::size_t step = program::step_of(*finding_, *replay.value());
  finding_.reset();
  return step;
}

unsigned LaunchPane::texture(Colouring colouring, const View& view) {
  const std::string wanted = fmt::format("{}/{}/{}/{}", values.value_key(), accesses.value_key(),
                                         difference.value_key(), static_cast<int>(colouring));
  if (values.value() && view.size.x > 0 && view.size.y > 0 && (wanted != painted_ || view != painted_view_)) {
    painted_ = wanted;
    painted_view_ = view;
    const Image image =
        program::paint_array({*values.value(), accesses.value().get(), difference.value().get()}, colouring, view);
    const render::GlBuffer buffer(std::ssize(std::as_bytes(std::span(image.pixels))));
    buffer.upload(image.pixels.data(), buffer.bytes());
    texture_.load(view.size, buffer, 0);
  }
  return texture_.empty() ? 0 : texture_.name();
}

}  // namespace warpscope::ui
