#pragma once

#include <vector>

#include "workloads/rays/impl/oriented_tree.hpp"
#include "workloads/rays/model/scene.hpp"

namespace warpscope::rays {

// Regroups the scene's tree in fours, and fits axes to each node. The root is the first, and the faces are the scene's.
std::vector<OrientedNode> orient_tree(const Scene& scene);

// No fewer than orient_tree makes.
std::size_t most_oriented_nodes(const Scene& scene);

}  // namespace warpscope::rays
