#include "core/host_memory.hpp"

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

class HostMemory : public ::testing::Test {
 protected:
  void SetUp() override { add("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    8000 kB\n"); }

  void add(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root.path() / name).parent_path());
    static_cast<void>(root.add(name, text));
  }
  [[nodiscard]] double free_bytes() const { return free_host_bytes_under(root.path()); }

  const Folder root;
};

TEST_F(HostMemory, TheTightestGroupAboveTheProcessCounts) {
  add("proc/self/cgroup", "0::/slurm/job:7/step\n");
  add("sys/fs/cgroup/slurm/job:7/step/memory.max", "max\n");
  EXPECT_EQ(free_bytes(), 8000 * 1024);
  add("sys/fs/cgroup/slurm/job:7/memory.max", "5000\n");
  add("sys/fs/cgroup/slurm/job:7/memory.current", "4000\n");
  add("sys/fs/cgroup/slurm/job:7/memory.stat", "anon 3000\nfile 1000\ninactive_file 600\nactive_file 100\n");
  add("sys/fs/cgroup/slurm/memory.max", "900000\n");
  EXPECT_EQ(free_bytes(), 1700);
}

TEST_F(HostMemory, AContainerOfTheFirstVersionSeesItsOwnGroupAsTheRoot) {
  add("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
  add("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  add("sys/fs/cgroup/memory/memory.usage_in_bytes", "2000\n");
  add("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  EXPECT_EQ(free_bytes(), 5500);
}

}  // namespace
}  // namespace warpscope::test
