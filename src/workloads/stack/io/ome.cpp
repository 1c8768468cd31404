#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "core/text.hpp"
#include "workloads/stack/io/tiff_descriptions.hpp"

namespace warpscope::stack {
namespace {

// An element's name may have a namespace's prefix.
std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view whole = child.name();
    if (whole.substr(whole.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = children_named(parent, name);
  return found.empty() ? pugi::xml_node() : found.front();
}

BadInput bad_ome(const InputFile& input, std::string_view cause) {
  return input.error(
      fmt::format("its OME-XML {}; save it again, or give --planes frames to stack all its pages together", cause));
}

pugi::xml_node parse_ome(pugi::xml_document& document, std::string_view text, const InputFile& input) {
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  if (!parsed) throw bad_ome(input, fmt::format("is damaged ({})", parsed.description()));
  return child_named(document, "OME");
}

PixelSize ome_pixel_size(pugi::xml_node pixels) {
  const auto along = [&](const std::string& axis) {
    return PixelSize{pixels.attribute(("PhysicalSize" + axis).c_str()).as_double(), 0,
                     pixels.attribute(("PhysicalSize" + axis + "Unit").c_str()).as_string("µm")};
  };
  PixelSize size = along("X");
  const PixelSize down = along("Y");
  size.height = size.unit == down.unit ? down.width : down.width * down.unit_micrometres() / size.unit_micrometres();
  return size.width > 0 && size.height > 0 && std::isfinite(size.width * size.height) ? size : PixelSize{};
}

// Finds which pages of one file hold the planes of each image.
class OmePageFinder {
 public:
  OmePageFinder(std::string uuid, Index page_count, const InputFile& input)
      : uuid_(std::move(uuid)), page_count_(page_count), input_(input) {
    found_.metadata.positions.clear();
    found_.metadata.ome = true;
  }

  void add_image(pugi::xml_node image) {
    const pugi::xml_node pixels = child_named(image, "Pixels");
    const Index position = std::ssize(found_.metadata.positions);
    found_.metadata.positions.push_back(
        {position == 0 ? "" : fmt::to_string(position), image.attribute("Name").value()});
    std::vector<pugi::xml_node> blocks = children_named(pixels, "TiffData");
    if (std::erase_if(blocks, [&](pugi::xml_node block) { return !is_in_this_file(block); }) > 0)
      found_.has_other_files = true;
    if (blocks.empty()) return;

    if (found_.pages.empty()) {
      found_.metadata.pixel_size = ome_pixel_size(pixels);
      for (const pugi::xml_node channel : children_named(pixels, "Channel"))
        found_.metadata.channel_names.emplace_back(channel.attribute("Name").value());
    }
    const std::string letters = axis_letters(pixels);
    std::vector<FileAxis> axes;
    for (const char letter : letters) axes.push_back(axis_of(pixels, letter));
    const ImageOrder order(axes);
    if (order.count() > longest_axis) throw bad_ome(input_, "has too many planes");
    for (const pugi::xml_node block : blocks) {
      Index first = 0;
      for (std::size_t i = 0; i < axes.size(); ++i) {
        const Index index = number(block, fmt::format("First{}", letters[i]), 0);
        if (index >= axes[i].length) throw bad_ome(input_, "has a plane outside its image");
        first = first * axes[i].length + index;
      }
      add_block(block, order, first, position);
    }
  }

  OmePages finish() {
    if (found_.pages.empty()) throw bad_ome(input_, "describes none of its pages");
    return std::move(found_);
  }

 private:
  [[nodiscard]] Index number(pugi::xml_node node, const std::string& name, Index absent) const {
    const pugi::xml_attribute attribute = node.attribute(name.c_str());
    const Index value = attribute.empty() ? absent : parse_integer(attribute.value()).value_or(-1);
    if (value < 0 || value > longest_axis) throw bad_ome(input_, "has a bad " + name);
    return value;
  }

  // A file that was renamed keeps its UUID.
  [[nodiscard]] bool is_in_this_file(pugi::xml_node block) const {
    const pugi::xml_node file = child_named(block, "UUID");
    if (file.empty()) return true;
    return uuid_.empty() ? input_.path.filename() == file.attribute("FileName").value()
                         : uuid_ == trim(file.child_value());
  }

  // Z, C and T, from the one that changes most slowly.
  [[nodiscard]] std::string axis_letters(pugi::xml_node pixels) const {
    const std::string_view order = pixels.attribute("DimensionOrder").value();
    if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT")))
      throw bad_ome(input_, "has a bad DimensionOrder");
    return {order.rbegin(), order.rend() - 2};
  }

  [[nodiscard]] FileAxis axis_of(pugi::xml_node pixels, char letter) const {
    Index length = number(pixels, fmt::format("Size{}", letter), 1);
    // SizeC counts the colours within a page too.
    if (letter == 'C') length /= std::max<Index>(number(child_named(pixels, "Channel"), "SamplesPerPixel", 1), 1);
    if (length < 1) throw bad_ome(input_, "has an empty axis");
    if (letter == 'C') return {FileAxis::Role::channel, length};
    return {letter == 'Z' ? FileAxis::Role::slice : FileAxis::Role::time, length};
  }

  void add_block(pugi::xml_node block, const ImageOrder& order, Index first, Index position) {
    const Index page = number(block, "IFD", 0);
    const Index rest = order.count() - first;
    const Index count =
        number(block, "PlaneCount",
               number(block, "NumPlanes", block.attribute("IFD").empty() ? std::min(page_count_, rest) : 1));
    if (count > rest) throw bad_ome(input_, "has a plane outside its image");
    if (std::max(page, std::ssize(found_.pages)) + count > page_count_) {
      throw input_.cut_off(fmt::format("its OME-XML describes more than its {} pages", page_count_));
    }
    for (Index i = 0; i < count; ++i) {
      found_.pages.push_back(page + i);
      found_.series.push_back(order.place_of(first + i, position));
    }
  }

  std::string uuid_;
  Index page_count_;
  const InputFile& input_;
  OmePages found_;
};

std::string ome_type(ElementType type) {
  if (!type.real()) return name_of(type);
  return type.bytes == 4 ? "float" : "double";
}

void describe_pixels(pugi::xml_node pixels, const Planes& pages, const Result& result) {
  const Frames& frames = result.frames;
  pixels.append_attribute("DimensionOrder") = "XYCZT";
  pixels.append_attribute("Type") = ome_type(frames.type).c_str();
  pixels.append_attribute("SizeX") = frames.columns;
  pixels.append_attribute("SizeY") = frames.rows;
  pixels.append_attribute("SizeC") = pages.channels * frames.channels;
  pixels.append_attribute("SizeZ") = pages.slices;
  pixels.append_attribute("SizeT") = pages.times;
  const PixelSize& size = result.metadata.pixel_size;
  if (size.unit_micrometres() == 0) return;
  // The unit is micrometres unless another is given.
  pixels.append_attribute("PhysicalSizeX") = fmt::format("{:.12g}", size.width * size.unit_micrometres()).c_str();
  pixels.append_attribute("PhysicalSizeY") = fmt::format("{:.12g}", size.height * size.unit_micrometres()).c_str();
}

}  // namespace

bool is_ome(std::string_view text) {
  return trim(text).starts_with('<') &&
         (text.find("<OME") != std::string_view::npos || text.find(":OME") != std::string_view::npos);
}

std::string ome_metadata_file(std::string_view text, const InputFile& input) {
  if (text.find("BinaryOnly") == std::string_view::npos) return {};
  pugi::xml_document document;
  return child_named(parse_ome(document, text, input), "BinaryOnly").attribute("MetadataFile").value();
}

OmePages read_ome(std::string_view text, std::string_view own_text, Index page_count, const InputFile& input) {
  pugi::xml_document document;
  OmePageFinder finder(parse_ome(document, own_text, input).attribute("UUID").value(), page_count, input);
  const pugi::xml_node root = text == own_text ? child_named(document, "OME") : parse_ome(document, text, input);
  for (const pugi::xml_node image : children_named(root, "Image")) finder.add_image(image);
  return finder.finish();
}

std::string ome_description(const Planes& pages, const Result& result) {
  const Metadata& metadata = result.metadata;
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("OME");
  root.append_attribute("xmlns") = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
  root.append_attribute("Creator") = result.record().c_str();
  const Index planes = pages.count() / pages.positions;
  for (Index i = 0; i < pages.positions; ++i) {
    pugi::xml_node image = root.append_child("Image");
    image.append_attribute("ID") = fmt::format("Image:{}", i).c_str();
    if (const std::string& name = metadata.positions.at(i).name; !name.empty())
      image.append_attribute("Name") = name.c_str();
    pugi::xml_node pixels = image.append_child("Pixels");
    pixels.append_attribute("ID") = fmt::format("Pixels:{}", i).c_str();
    describe_pixels(pixels, pages, result);
    for (Index c = 0; c < pages.channels; ++c) {
      pugi::xml_node channel = pixels.append_child("Channel");
      channel.append_attribute("ID") = fmt::format("Channel:{}:{}", i, c).c_str();
      channel.append_attribute("SamplesPerPixel") = result.frames.channels;
      if (c < std::ssize(metadata.channel_names) && !metadata.channel_names[c].empty())
        channel.append_attribute("Name") = metadata.channel_names[c].c_str();
    }
    pugi::xml_node block = pixels.append_child("TiffData");
    block.append_attribute("IFD") = i * planes;
    block.append_attribute("PlaneCount") = planes;
  }
  std::ostringstream text;
  text << R"(<?xml version="1.0" encoding="UTF-8"?>)";
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return text.str();
}

}  // namespace warpscope::stack
