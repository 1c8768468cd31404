#include "workloads/genes/ui/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <numeric>

#include "core/text.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/widgets.hpp"
#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/ui/plots.hpp"

namespace warpscope::genes {
namespace {

namespace colours = ui::colours;
using glm::dvec2;
using ui::to_imgui;

constexpr std::size_t most_links = 2000;
constexpr std::size_t most_labels = 40;
constexpr std::size_t most_in_a_ring = 8;

Pixel faded(Pixel colour, double opacity) { return (colour & 0xffffff) | static_cast<Pixel>(255 * opacity) << 24; }

// A force-directed layout leaves a dense core, where names would overlap. This spreads the genes over rows and columns,
// keeping their order from top to bottom and from left to right.
void spread_evenly(std::vector<dvec2>& places) {
  const auto count = static_cast<int>(places.size());
  const auto rows = static_cast<int>(std::lround(std::sqrt(0.75 * count)));
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int gene) { return places[gene].y; });
  for (int row = 0; row < rows; ++row) {
    const auto first = order.begin() + row * count / rows;
    const auto end = order.begin() + (row + 1) * count / rows;
    std::ranges::sort(first, end, {}, [&](int gene) { return places[gene].x; });
    // Rows are staggered and bowed, so that few edges run through other genes.
    for (auto each = first; each != end; ++each) {
      const double along = (static_cast<double>(each - first) + 0.3 * (row % 2)) / static_cast<double>(end - first - 1);
      places[*each] = {along, row + 0.9 * (2.0 * row / (rows - 1) - 1) * along * (1.05 - along)};
    }
  }
}

// An arrow for an activator, and a bar for an inhibitor.
void draw_head(dvec2 tip, dvec2 heading, double size, bool inhibits, Pixel colour, float thickness) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const dvec2 side = dvec2(-heading.y, heading.x) * size * 0.6;
  if (inhibits) {
    draw.AddLine(to_imgui(tip - side), to_imgui(tip + side), colour, 1.5F * thickness);
  } else {
    const dvec2 base = tip - heading * size * 1.3;
    draw.AddTriangleFilled(to_imgui(tip), to_imgui(base + side), to_imgui(base - side), colour);
  }
}

double level_of(const GenesProblem& problem, const Sample& sample, const Values& look, std::size_t place) {
  if (!problem.fit)
    return sample.levels.row(place)[chosen_run(look, std::min(sample.levels.runs, SampleHistory::runs_kept))];
  if (sample.courses.empty()) return 0;
  const int experiments = problem.fit->experiments();
  const std::size_t last_time_point = sample.courses.size() - static_cast<std::size_t>(problem.genes()) * experiments;
  return sample
      .courses[last_time_point + problem.watched[place] * std::int64_t{experiments} + chosen_run(look, experiments)];
}

// Returns the level at the top of the colour scale. It is top_level(), except in an ensemble: there the highest level
// is steady enough to follow, so it is a round number just above that.
double top_of_scale(const GenesProblem& problem, const Sample& sample) {
  if (picture_of(problem) != Picture::density) return top_level(problem);
  const double highest = std::max<double>(std::ranges::max(sample.levels.values), 0.1 * problem.usual_level());
  return grid_spacing(highest) * std::ceil(highest / grid_spacing(highest) - 1e-3);
}

// Returns the offset of a gene's name from its centre. The name goes under the gene or, if a few genes are laid out in
// a ring, outside the ring and clear of the edges.
dvec2 name_offset(dvec2 place, bool in_ring, double radius, dvec2 size) {
  if (!in_ring) return {-size.x / 2, radius};
  return {place.x > 0.45 ? 1.4 * radius : -1.4 * radius - size.x, -size.y / 2};
}

void draw_title(const GenesProblem& problem, double highest) {
  constexpr int segments = 16;
  const std::string top = fmt::format("{:.3g}", highest);
  const float bar = ui::em(3);
  const float scale_width = ui::width_of("level 0") + bar + ui::width_of(top) + ui::em(0.7F);
  const bool in_part = std::ssize(problem.watched) < problem.genes();
  ui::plot_title("Network", in_part ? fmt::format("{} of its genes", problem.watched.size()) : "",
                 scale_width + ui::em(0.5F));
  ui::align_right(scale_width);
  ui::label("level 0", colours::faint);
  const ImVec2 corner{ImGui::GetItemRectMax().x + ui::em(0.3F), ImGui::GetItemRectMin().y + ui::em(0.25F)};
  for (int i = 0; i < segments; ++i) {
    const float share = static_cast<float>(i) / segments;
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x + share * bar, corner.y},
                                              {corner.x + bar, corner.y + ui::em(0.55F)},
                                              to_pixel(aurora(share + 0.5F / segments)));
  }
  ImGui::SameLine(0, bar + ui::em(0.6F));
  ui::label(top, colours::faint);
}

std::optional<double> held_level(const GenesProblem& problem, int gene) {
  const auto hold = std::ranges::find(problem.holds, gene, &GeneLevel::gene);
  return hold == problem.holds.end() ? std::nullopt : std::optional(hold->level);
}

// Each click moves a gene on through a cycle: free, knocked out, held high.
std::string next_hold(std::optional<double> held) {
  if (!held) return "off";
  return *held == 0 ? "high" : "";
}

}  // namespace

Graph::Graph(const GenesProblem& problem) : places_(problem.watched.size()) {
  const Network& network = *problem.network;
  const std::vector<int>& watched = problem.watched;
  for (int to = 0; to < std::ssize(watched); ++to) {
    for (const int list : {watched[to], network.genes() + watched[to]}) {
      for (int edge = network.first[list]; edge < network.first[list + 1]; ++edge) {
        const auto from = std::ranges::find(watched, network.source[edge]);
        if (from != watched.end())
          links_.push_back({static_cast<int>(from - watched.begin()), to, edge, network.inhibits(edge)});
      }
    }
  }
  lay_out();
}

// Genes push each other apart, and edges pull them together. An activating edge pulls harder than an inhibiting one.
std::vector<dvec2> Graph::forces(double spacing) const {
  std::vector<dvec2> result(places_.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    result[i] = -places_[i];
    for (const dvec2& other : places_) {
      const dvec2 apart = places_[i] - other;
      result[i] += apart * (spacing * spacing / (glm::dot(apart, apart) + 1e-6));
    }
  }
  for (const Link& link : links_) {
    const dvec2 apart = places_[link.to] - places_[link.from];
    const dvec2 pull = apart * (glm::length(apart) / spacing * (link.inhibits ? 0.3 : 1.0));
    result[link.from] += pull;
    result[link.to] -= pull;
  }
  return result;
}

void Graph::lay_out() {
  const auto count = static_cast<double>(places_.size());
  for (double i = 0; dvec2& place : places_) {
    const double angle = 2 * std::numbers::pi * i++ / count + (count == 2 ? 0 : 0.5 * std::numbers::pi);
    place = -dvec2(std::cos(angle), std::sin(angle));
  }
  if (places_.size() > most_in_a_ring) {
    const int rounds = count > 100 ? 30 : 200;
    for (int round = rounds; round > 0; --round) {
      const std::vector<dvec2> pushes = forces(2 / std::sqrt(count));
      for (std::size_t i = 0; i < places_.size(); ++i)
        places_[i] += pushes[i] * std::min(1.0, 0.3 * round / rounds / (glm::length(pushes[i]) + 1e-9));
    }
    spread_evenly(places_);
  }
  dvec2 low(1e9);
  dvec2 high(-1e9);
  for (const dvec2& place : places_) {
    low = glm::min(low, place - 1e-3);
    high = glm::max(high, place + 1e-3);
  }
  for (dvec2& place : places_) place = (place - low) / (high - low);
}

void Graph::draw_links(const std::vector<dvec2>& centres, double radius, int hovered, const Sample& sample) const {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const double usual_opacity = std::clamp(3.5 / std::sqrt(static_cast<double>(links_.size())), 0.08, 0.9);
  for (const Link& link : links_) {
    const bool touched = link.from == hovered || link.to == hovered;
    if (!touched && (hovered >= 0 || links_.size() > most_links)) continue;
    const Pixel colour = faded(link.inhibits ? colours::bad : colours::text, touched ? 1 : usual_opacity);
    // A fit's weights show as widths.
    const double weight = sample.weights.empty() ? 1 : std::clamp(std::sqrt(sample.weights[link.edge]), 0.5, 4.0);
    const auto thickness = static_cast<float>(weight * std::max(radius / 9, 1.0));
    const dvec2 from = centres[link.from];
    if (link.from == link.to) {
      const dvec2 side(link.inhibits ? -1 : 1, -0.6);
      draw.AddCircle(to_imgui(from + side * radius), static_cast<float>(0.6 * radius), colour, 0, thickness);
      continue;
    }
    // Every edge bends to its right, so that two genes' edges to each other lie apart.
    const dvec2 span = centres[link.to] - from;
    const dvec2 bend = from + span / 2.0 + glm::normalize(dvec2(-span.y, span.x)) * 1.8 * radius;
    const dvec2 heading = glm::normalize(centres[link.to] - bend);
    const dvec2 tip = centres[link.to] - heading * (radius + 3);
    draw.AddBezierQuadratic(to_imgui(from), to_imgui(bend),
                            to_imgui(link.inhibits ? tip : tip - heading * 0.4 * radius), colour, thickness, 8);
    draw_head(tip, heading, 0.6 * radius, link.inhibits, colour, thickness);
  }
}

std::optional<Graph::Hold> Graph::draw(const GenesProblem& problem, const Sample& sample, const Values& look) const {
  const double top = top_of_scale(problem, sample);
  draw_title(problem, top);
  const bool in_ring = places_.size() <= most_in_a_ring;
  const bool labelled = places_.size() <= most_labels;
  const dvec2 room = glm::max(ui::to_glm(ImGui::GetContentRegionAvail()), dvec2(ui::em(4)));
  const double radius =
      std::clamp(0.13 * std::sqrt(room.x * room.y / static_cast<double>(places_.size())), 2.0, 0.75 * ui::em(1));
  const dvec2 margin = labelled ? dvec2(ui::em(in_ring ? 3.2F : 1.9F), 1.4 * radius) : dvec2(2 * radius);
  const dvec2 corner = ui::to_glm(ImGui::GetCursorScreenPos()) + margin;
  const dvec2 extent = room - 2.0 * margin - dvec2(0, labelled && !in_ring ? ui::em(0.7F) : 0);

  std::vector<dvec2> centres;
  std::optional<Hold> hold;
  int hovered = -1;
  for (int place = 0; place < std::ssize(places_); ++place) {
    const int gene = problem.watched[place];
    const std::string& name = problem.network->names[gene];
    ImGui::SetCursorScreenPos(to_imgui(centres.emplace_back(corner + places_[place] * extent) - radius));
    ImGui::PushID(place);
    // A fit's unknowns are fixed when it starts, and a hold would change them.
    if (ImGui::InvisibleButton("gene", to_imgui(dvec2(2 * radius))) && !problem.fit)
      hold = {name, next_hold(held_level(problem, gene))};
    ImGui::PopID();
    if (ImGui::IsItemHovered()) hovered = place;
    ui::explain(
        "gene " + name,
        fmt::format("{}: level {:.4g}. {} activators, {} inhibitors{}", name, level_of(problem, sample, look, place),
                    format_count(problem.network->length(gene)),
                    format_count(problem.network->length(problem.genes() + gene)),
                    problem.fit ? "" : ". Click to knock it out, again to hold it high, and again to let it go"));
  }
  draw_links(centres, radius, hovered, sample);

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float text_size = ui::em(in_ring ? 1 : 0.8F);
  for (std::size_t place = 0; place < places_.size(); ++place) {
    const ImVec2 centre = to_imgui(centres[place]);
    const auto size = static_cast<float>(radius);
    const bool held = held_level(problem, problem.watched[place]).has_value();
    draw.AddCircleFilled(centre, size,
                         to_pixel(aurora(static_cast<float>(level_of(problem, sample, look, place) / top))));
    if (held) draw.AddCircle(centre, size + 1, colours::warning, 0, ui::em(0.14F));
    if (!labelled) continue;
    const std::string& name = problem.network->names[problem.watched[place]];
    const float width = ui::width_of(name) * text_size / ui::em(1);
    const ImVec2 pen =
        to_imgui(glm::round(centres[place] + name_offset(places_[place], in_ring, radius, {width, text_size})));
    draw.AddRectFilled({pen.x - 1, pen.y + 1}, {pen.x + width + 1, pen.y + text_size}, faded(colours::panel, 0.7));
    draw.AddText(nullptr, text_size, pen, held ? colours::warning : colours::text, name.c_str());
  }
  return hold;
}

}  // namespace warpscope::genes
