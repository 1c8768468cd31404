#include "workloads/genes/io/prescan.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <future>
#include <memory>
#include <utility>

#include "core/random.hpp"
#include "core/text.hpp"
#include "workloads/genes/io/edge_lines.hpp"

namespace warpscope::genes {
namespace {

BadInput too_many(const char* things, std::int64_t limit, const TextReader& text) {
  return BadInput{fmt::format("{}: there are more {} than the limit of {}; keep the strongest edges", text.name(),
                              things, format_count(limit))};
}

// The hash table asks for huge pages. With small pages, the TLB miss on a random slot takes longer than parsing the
// line that names the gene.
std::vector<std::uint32_t> zeros_on_huge_pages(std::size_t count) {
  std::vector<std::uint32_t> words;
  words.reserve(count);
  void* first = words.data();
  std::size_t bytes = count * sizeof(std::uint32_t);
  if (std::align(std::size_t{2} << 20, 1, first, bytes) != nullptr) madvise(first, bytes, MADV_HUGEPAGE);
  words.resize(count);
  return words;
}

// Counts distinct hashes. A hash's low bits choose a slot, which stores its high half. A collision can make the count
// too low but never too high, so a file within the limits is never refused.
class HashCounter {
 public:
  explicit HashCounter(std::int64_t limit)
      : limit_(limit), slots_(zeros_on_huge_pages(std::bit_ceil(static_cast<std::size_t>(2 * limit)))) {}

  // Returns the count so far, which stops just past the limit.
  std::int64_t add(const std::vector<std::uint64_t>& hashes) {
    constexpr std::size_t fetched_ahead = 16;
    for (std::size_t i = 0; i < hashes.size() && count_ <= limit_; ++i) {
      if (i + fetched_ahead < hashes.size()) __builtin_prefetch(&slots_[slot_of(hashes[i + fetched_ahead])]);
      const auto mark = static_cast<std::uint32_t>(hashes[i] >> 32);
      std::size_t slot = slot_of(hashes[i]);
      while (slots_[slot] != mark && slots_[slot] != vacant) slot = slot_of(slot + 1);
      if (mark != vacant && std::exchange(slots_[slot], mark) == vacant) ++count_;
    }
    return count_;
  }

 private:
  static constexpr std::uint32_t vacant = 0;

  [[nodiscard]] std::size_t slot_of(std::uint64_t hash) const { return hash & (slots_.size() - 1); }

  std::int64_t limit_;
  std::vector<std::uint32_t> slots_;
  std::int64_t count_ = 0;
};

// Counts a file's genes and edges, and throws when either passes its limit. One batch of names is counted on another
// thread while the next is read.
class SizeCounter final : public EdgeSink {
 public:
  SizeCounter(const TextReader& text, const NetworkLimits& limits)
      : text_(text), limits_(limits), names_(limits.genes) {}

  int gene(std::string_view name) override {
    constexpr std::size_t batch_names = 1 << 17;
    reading_.push_back(std::hash<std::string_view>{}(name));
    if (reading_.size() == batch_names) hand_over();
    return 0;
  }

  void add(const Edge& /*edge*/) override { limits_.require_edges(++edges_, text_); }

  void finish() {
    hand_over();
    limits_.require_genes(genes_.get(), text_);
  }

 private:
  void hand_over() {
    if (genes_.valid()) limits_.require_genes(genes_.get(), text_);
    std::swap(reading_, counting_);
    reading_.clear();
    genes_ = std::async(std::launch::async, [this] { return names_.add(counting_); });
  }

  const TextReader& text_;
  NetworkLimits limits_;
  HashCounter names_;
  std::vector<std::uint64_t> reading_;
  std::vector<std::uint64_t> counting_;
  std::int64_t edges_ = 0;
  std::future<std::int64_t> genes_;  // last, so that it is waited for before the rest is destroyed
};

class EdgeCounter final : public EdgeSink {
 public:
  int gene(std::string_view /*name*/) override { return 0; }
  void add(const Edge& /*edge*/) override { ++edges; }

  double edges = 0;
};

double edges_in(const std::filesystem::path& path, const std::string& lines) {
  TextReader text(path.string(), lines);
  EdgeCounter counter;
  read_edge_lines(text, counter);
  return counter.edges;
}

// Returns the lines that lie wholly within `count` bytes from offset `first`.
std::string whole_lines(std::ifstream& file, std::int64_t first, std::int64_t count) {
  std::string text(count, ' ');
  file.seekg(first).read(text.data(), count);
  text.resize(text.find_last_of("\r\n") + 1);
  return first == 0 ? text : text.substr(std::min(text.find_first_of("\r\n"), text.size()));
}

}  // namespace

void NetworkLimits::require_genes(std::int64_t count, const TextReader& text) const {
  if (count > genes) throw too_many("genes", genes, text);
}

void NetworkLimits::require_edges(std::int64_t count, const TextReader& text) const {
  if (count > edges) throw too_many("edges", edges, text);
}

bool needs_prescan(const std::filesystem::path& path) {
  std::error_code not_a_file;
  return std::filesystem::file_size(path, not_a_file) > most_genes && !not_a_file;
}

void sample_edges(const std::filesystem::path& path, const NetworkLimits& limits) {
  constexpr std::int64_t samples = 128;
  constexpr std::int64_t sample_bytes = 32 << 10;
  std::error_code not_a_file;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, not_a_file));
  const std::int64_t stretch = size / samples;
  if (not_a_file || size <= limits.edges || stretch <= sample_bytes) return;

  std::ifstream file(path, std::ios::binary);
  double sum = 0;
  double sum_of_squares = 0;
  try {
    // Each sample is parsed with the top of the file put before it, since the header there says what the columns mean.
    const std::string top = whole_lines(file, 0, sample_bytes / 4);
    const double in_top = edges_in(path, top);
    for (std::int64_t index = 0; index < samples; ++index) {
      const auto place = static_cast<std::int64_t>(scramble(index + 1) % (stretch - sample_bytes));
      const double edges = edges_in(path, top + whole_lines(file, index * stretch + place, sample_bytes)) - in_top;
      sum += edges;
      sum_of_squares += edges * edges;
    }
  } catch (const BadInput&) {
    return;  // the full scan will report the fault, with its line number
  }
  // The estimate is lowered by six standard errors and by 1%, so that sampling error refuses no file within the limit.
  const double mean = sum / samples;
  const double error = std::sqrt(std::max(sum_of_squares / samples - mean * mean, 0.0) / samples);
  const double fewest = (0.99 * mean - 6 * error) * static_cast<double>(size) / sample_bytes;
  limits.require_edges(static_cast<std::int64_t>(fewest), TextReader(path.string(), ""));
}

void prescan_network(TextReader text, const NetworkLimits& limits) {
  SizeCounter counter(text, limits);
  read_edge_lines(text, counter);
  counter.finish();
}

}  // namespace warpscope::genes
