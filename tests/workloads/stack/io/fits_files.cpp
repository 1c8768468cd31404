#include "workloads/stack/io/fits_files.hpp"

#include <fmt/format.h>

namespace warpscope::test {
namespace {

std::string fits_image(Cards cards, const stack::Shape& shape, const Numbers& values, const Cards& more) {
  cards.insert(cards.end(), {{"BITPIX", "8"}, {"NAXIS", std::to_string(shape.size())}});
  for (std::size_t axis = 1; axis <= shape.size(); ++axis)
    cards.emplace_back("NAXIS" + std::to_string(axis), std::to_string(shape[shape.size() - axis]));
  cards.insert(cards.end(), more.begin(), more.end());
  std::string data;
  for (const double value : values) data += static_cast<char>(static_cast<int>(value));
  return fits_unit(cards, data);
}

}  // namespace

std::string fits_unit(const Cards& cards, std::string data) {
  std::string header;
  for (const auto& [key, value] : cards) {
    header += fmt::format("{:80}",
                          fmt::format("{:8}= {}", key, value.starts_with('\'') ? value : fmt::format("{:>20}", value)));
  }
  data.resize(round_up(std::ssize(data), 2880));
  return fmt::format("{:2880}", header + "END") + data;
}

std::string fits_primary(const stack::Shape& shape, const Numbers& values, const Cards& more) {
  return fits_image({{"SIMPLE", "T"}}, shape, values, more);
}

std::string fits_extension(const std::string& name, const stack::Shape& shape, const Numbers& values,
                           const Cards& more) {
  Cards cards{{"PCOUNT", "0"}, {"GCOUNT", "1"}, {"EXTNAME", "'" + name + "'"}};
  cards.insert(cards.end(), more.begin(), more.end());
  return fits_image({{"XTENSION", "'IMAGE   '"}}, shape, values, cards);
}

}  // namespace warpscope::test
