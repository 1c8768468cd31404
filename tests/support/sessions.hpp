#pragma once

#include "engine/session/session.hpp"

namespace warpscope::test {

// Does all the steps that have been asked for.
inline void finish(Session& session) {
  while (session.has_work()) session.work();
}

}  // namespace warpscope::test
