#include <fmt/format.h>

#include <fstream>

#include "support/inspecting.hpp"

namespace warpscope::test::building {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

// Runs `inspect` from a folder of its own, so that files have short names.
class InspectBuild : public ::testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
  }

  [[nodiscard]] Inspection inspect(std::vector<std::string> words,
                                   const std::vector<std::string>& variables = {}) const {
    words.insert(words.end(), {"--on", "simulator"});
    return inspect_with(words, folder.path(), variables);
  }

  // Returns the variables that choose an nvcc which adds a byte to the file `compiled` each time that it compiles.
  [[nodiscard]] std::vector<std::string> counting_nvcc() const {
    write("nvcc",
          fmt::format("#!/bin/sh\ncase \"$*\" in *' -c '*) printf x >>compiled;; esac\nexec '{}/bin/nvcc' \"$@\"\n",
                      WARPSCOPE_ENVIRONMENT));
    std::filesystem::permissions(folder / "nvcc", std::filesystem::perms::owner_all);
    return {"CUDACXX=./nvcc", "CUDAHOSTCXX=x86_64-conda-linux-gnu-c++"};
  }

  // Each entry of a list as "FILE:LINE: TEXT".
  static std::vector<std::string> entries(const Inspection& inspection, const char* list) {
    std::vector<std::string> texts;
    for (const Json& each : inspection.json.at(list)) {
      texts.push_back(fmt::format("{}:{}: {}", each.at("file").get<std::string>(), each.at("line").get<int>(),
                                  each.at("text").get<std::string>()));
    }
    return texts;
  }

  Folder folder;
};

TEST_F(InspectBuild, TakesCudaCppAndCWithFoldersAndMacros) {
  write("my, $headers/sizes.h", "#define FROM_HEADER 5\n");
  write("main.cu", R"(#include <cstdio>
#include "sizes.h"
extern "C" int from_c();
int from_cpp();
template <class Function> __global__ void call(Function function) { function(); }
int main() {
  int unused;
  call<<<1, 1>>>([] __device__ { printf("%d %d %d %s ", FROM_HEADER, JOINED, BARE, WORDS); });
  cudaDeviceSynchronize();
  printf("%d %d %s", from_c(), from_cpp(), __FILE__);
})");
  write("other.c", "int from_c(void) { int class = JOINED; return class; }\n");
  write("other.cpp", "int from_cpp() { return __cplusplus / 100; }\n");
  for (int run = 0; run < 2; ++run) {
    const Inspection inspection = inspect({"main.cu", "-I", "my, $headers", "-DJOINED=2", "other.c", "-D", "BARE", "-D",
                                           R"(WORDS="a, $b\\")", "other.cpp"});
    EXPECT_EQ(inspection.status, 0) << inspection.err;
    EXPECT_EQ(inspection.output(), "5 2 1 a, $b\\ 2 2017 main.cu");
    EXPECT_THAT(inspection.err, HasSubstr("main.cu(7): warning"));
  }
}

TEST_F(InspectBuild, CompilesAgainOnlyWhenSomethingChanges) {
  const std::vector<std::string> counted = counting_nvcc();
  write("main.cpp", "#include <the size.h>\nint main() { return SIZE + (__cplusplus > 201703); }\n");
  write("second/the size.h", "#define SIZE 10\n");
  write("first/unrelated.h", "");
  // The program's status, and how often nvcc has compiled.
  const auto outcome = [&](const std::string& standard = "c++17") {
    const Inspection inspection = inspect({"main.cpp", "-Ifirst", "-Isecond", "--std", standard}, counted);
    return std::pair<int, int>(inspection.json.at("status"), read_file(folder / "compiled").size());
  };
  EXPECT_EQ(outcome(), std::pair(10, 1));
  EXPECT_EQ(outcome(), std::pair(10, 1));
  write("second/the size.h", "#define SIZE 20\n");
  EXPECT_EQ(outcome(), std::pair(20, 2));
  write("first/the size.h", "#define SIZE 30\n");
  EXPECT_EQ(outcome(), std::pair(30, 3));
  EXPECT_EQ(outcome("c++20"), std::pair(31, 4));
  EXPECT_EQ(outcome(), std::pair(30, 4));
}

TEST_F(InspectBuild, ALessonIsCompiledOnceThoughItHasNoFile) {
  const std::vector<std::string> counted = counting_nvcc();
  for (int run = 0; run < 2; ++run) EXPECT_EQ(inspect({"builtin:scan-exercise"}, counted).status, 1);
  EXPECT_EQ(read_file(folder / "compiled"), "x");
}

TEST_F(InspectBuild, AFileAsPeopleSaveItKeepsItsNameAndLines) {
  const std::string name = "week 1/O'Néil, $(Pat).CU";
  write(name,
        "\xef\xbb\xbf__global__ void k(int* p) {\r\n\tp[1] = 1;\r\n}\r\nint main() {\r\n"
        "  int* p;\r\n  cudaMalloc(&p, 4);\r\n  k<<<1, 1>>>(p);\r\n}");
  const Inspection inspection = inspect({name});
  ASSERT_THAT(inspection.codes(), ElementsAre("out-of-bounds")) << inspection.err;
  const Json& place = inspection.json["findings"][0]["places"][0];
  EXPECT_EQ(place["file"], name);
  EXPECT_EQ(place["line"], 2);
  EXPECT_EQ(place["source"], "p[1] = 1;");
  EXPECT_EQ(inspection.json["launches"][0]["file"], name);
  EXPECT_EQ(inspection.json["launches"][0]["line"], 7);
}

TEST_F(InspectBuild, AnErrorOfAnyStageHasItsLine) {
  write("front.cu", "\nint main() { return nonsense; }\n");
  write("host.cpp", "\n\nint main() { return nonsense; }\n");
  write("assembler.cu",
        "\n__global__ void greedy(int* p) {\n  __shared__ int s[20000];\n  s[*p] = 1;\n  *p = s[3];\n}\n");
  write("linker.cpp", "int cudaMine(int);\nint main() {\n  return cudaMine(1);\n}\n");
  write("header.cpp", "#include \"absent.h\"\n");
  write("empty.c", "");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"front.cu", "front.cu:2: identifier \"nonsense\" is undefined"},
      {"host.cpp", "host.cpp:3: 'nonsense' was not declared"},
      {"assembler.cu", "assembler.cu:2: Entry function 'greedy' uses too much shared data"},
      {"linker.cpp", "linker.cpp:3: undefined reference to `cudaMine(int)'"},
      {"header.cpp", "header.cpp:1: absent.h: No such file"},
      {"empty.c", ":0: the program has no main"}};
  for (const auto& [file, message] : cases) {
    const Inspection inspection = inspect({file});
    EXPECT_EQ(inspection.status, 2) << file;
    EXPECT_EQ(inspection.json["status"], nullptr);
    EXPECT_THAT(entries(inspection, "messages"), ElementsAre(HasSubstr(message)));
    EXPECT_THAT(inspection.err, HasSubstr(message.substr(message.find(": ") + 2)));
    EXPECT_THAT(inspection.err, Not(HasSubstr("warpscope-")));
  }
}

TEST_F(InspectBuild, WhatWeLackIsNamedWithItsLine) {
  write("calls.cpp", R"(#include <cuda.h>
#include <cuda_runtime.h>
extern "C" int cublasCreate_v2(void*), curandCreateGenerator(void*, int);
int main() {
  cuInit(0);
  cudaGraphCreate(nullptr, 0);
  cublasCreate_v2(nullptr);
  curandCreateGenerator(nullptr, 0);
})");
  write("header.cpp", "\n#include <cudnn.h>\n");
  write("nested.cu", "__global__ void inner() {}\n__global__ void outer() { inner<<<1, 1>>>(); }\n");
  write("later.cu", "__global__ void wait() {\n  asm volatile(\"cp.async.wait_all;\");\n}\n");
  const auto lacking = [&](const std::string& file) {
    const Inspection inspection = inspect({file});
    EXPECT_EQ(inspection.status, 3) << inspection.err;
    return entries(inspection, "unsupported");
  };
  EXPECT_THAT(lacking("calls.cpp"), UnorderedElementsAre("calls.cpp:5: the driver API (cuInit)",
                                                         "calls.cpp:6: the runtime call cudaGraphCreate",
                                                         "calls.cpp:7: cuBLAS (cublasCreate)",
                                                         "calls.cpp:8: cuRAND's host API (curandCreateGenerator)"));
  EXPECT_THAT(lacking("header.cpp"), ElementsAre("header.cpp:2: cuDNN (cudnn.h)"));
  EXPECT_THAT(lacking("nested.cu"), ElementsAre("nested.cu:2: a launch from the device"));
  EXPECT_THAT(lacking("later.cu"), ElementsAre(HasSubstr("later.cu:2: an instruction of a GPU later than")));
}

TEST_F(InspectBuild, FilesShareDeviceCodeOrAreRefusedByName) {
  write("main.cu", R"(extern "C" int printf(const char*, ...);
__device__ int twice(int);
static int own;
__global__ void show() { printf("%d", twice(21)); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize() + own; })");
  const std::string definition = "__device__ int twice(int x) { return 2 * x; }\n";
  write("parts.cu", definition);
  const Inspection shared = inspect({"main.cu", "parts.cu"});
  EXPECT_EQ(shared.status, 0) << shared.err;
  EXPECT_EQ(shared.output(), "42");

  write("clashing.cu", definition + "static float own;\n");
  const Inspection refused = inspect({"main.cu", "clashing.cu"});
  EXPECT_EQ(refused.status, 3) << refused.err;
  EXPECT_THAT(entries(refused, "unsupported"),
              ElementsAre(HasSubstr("main.cu:2: separate compilation (-rdc, since twice")));

  // Bare nvcc would give each file a variable of its own.
  write("reader.cu", "extern __device__ int base;\n__global__ void get(int* p) { *p = base; }\nint main() {}\n");
  write("base.cu", "__device__ int base = 21;\n");
  EXPECT_THAT(entries(inspect({"reader.cu", "base.cu"}), "unsupported"),
              ElementsAre(HasSubstr("reader.cu:1: separate")));
}

}  // namespace
}  // namespace warpscope::test::building
