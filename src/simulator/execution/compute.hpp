#pragma once

#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// The general form of compute(), for some of a frame's lanes, or with undefined bits about.
void compute_carefully(const Issue& issue);

inline Rows input_rows(const Issue& issue) {
  Rows rows;  // NOLINT(*-member-init): an instruction uses only as many as it has
  for (int input = 0; input < issue.operation.input_count; ++input) rows.in[input] = &issue.input(input);
  return rows;
}

// Runs an arithmetic operation.
inline void compute(const Issue& issue) {
  if (issue.lanes != issue.frame.lanes || issue.frame.undefined.any()) {
    compute_carefully(issue);
    return;
  }
  const Operation& operation = issue.operation;
  Rows rows = input_rows(issue);
  for (int output = 0; output < operation.output_count; ++output)
    rows.out[output] = &issue.frame.rows[operation.outputs[output]];
  operation.compute(rows, issue.lanes, operation.options);
}

void read_special_register(const Issue& issue);

}  // namespace warpscope::simulator
