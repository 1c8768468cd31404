#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/report/report.hpp"

// Formats a report for people and spreadsheets: as tables, Markdown or CSV.
namespace warpscope {

// Rows of cells, the header first. `alignment` has a '<' or a '>' for each column.
struct Table {
  std::string title;
  std::string alignment;
  std::vector<std::vector<std::string>> rows;
};

// The hardware, its ceilings and the versions, a line each.
std::vector<std::string> describe(const Machine& machine);

Table table_of(const Measurement& measurement);
std::vector<Table> sweep_tables(const Report& report);

std::string as_csv(const Report& report);
std::string as_markdown(const Report& report);

// Throws BadInput unless the name ends in .json, .csv or .md.
void check_report_name(const std::filesystem::path& path);
void save_report(const Report& report, const std::filesystem::path& path);

}  // namespace warpscope
