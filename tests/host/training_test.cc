// The arguments that only the operators of training have: state, masks, scalar lists and gradients.
#include "catalog/catalog.h"
#include "host/programs.h"

namespace foothill::testing {
namespace {

aclTensor* Shaped(void* data, const std::vector<int64_t>& shape, aclDataType dtype = ACL_FLOAT) {
  return Owned(aclCreateTensor(shape.data(), shape.size(), dtype, nullptr, 0, ACL_FORMAT_ND,
                               nullptr, 0, data));
}

/// Both phases, on a stream of their own. `between` comes after the first.
void RunWithWorkspace(const char* name, const std::vector<catalog::Word>& arguments,
                      const std::function<void()>& between) {
  const catalog::EntryPoint& entry = *catalog::Find(name);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  Note(entry.plan(arguments.data(), &bytes, &executor));
  const DeviceMemory workspace(bytes + 1);
  between();
  Note(entry.run(workspace.get(), bytes, executor, NewStream()));
}

TEST(State, IsCheckedAndReachedWhereItIsOnlyRead) {
  if (catalog::Find("BatchNorm") == nullptr) GTEST_SKIP() << "BatchNorm is not built";
  const auto program = [](bool faulty) {
    const DeviceMemory memory[3];
    void* mean = nullptr;
    Note(aclrtMalloc(&mean, sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST));
    Upload(mean, 3);
    const std::vector<catalog::Word> inference = {{Shaped(memory[0].get(), {1, 1})},
                                                  {},
                                                  {},
                                                  {Floats(mean, 1)},
                                                  {Floats(memory[1].get(), 1)},
                                                  {.integer = 0},
                                                  {.real = 0},
                                                  {.real = 4},
                                                  {Shaped(memory[2].get(), {1, 1})},
                                                  {},
                                                  {}};
    RunWithWorkspace("BatchNorm", inference, [&] { Note(aclrtFree(faulty ? mean : nullptr)); });
    if (faulty) return;
    REQUIRE(FirstOf(memory[2].get()) == -1.5F);
    Note(aclrtFree(mean));
  };
  for (const Setting setting : {Setting(), kByDefault}) {
    ExpectOnlyFaultyTrips(program, {"error[use-after-free]: `runningMean` must be live"}, setting);
  }
}

TEST(Mask, MustLiveUntilPhaseTwo) {
  if (catalog::Find("BatchNormBackward") == nullptr) GTEST_SKIP() << "it is not built";
  const auto program = [](bool faulty) {
    const DeviceMemory in;
    const DeviceMemory out;
    const bool flags[] = {true, false, false};
    aclBoolArray* mask = aclCreateBoolArray(flags, 3);
    aclTensor* x = Shaped(in.get(), {1, 1});
    aclTensor* moment = Floats(in.get(), 1);
    const std::vector<catalog::Word> arguments = {{x},
                                                  {x},
                                                  {},
                                                  {moment},
                                                  {moment},
                                                  {},
                                                  {},
                                                  {.integer = 0},
                                                  {.real = 1},
                                                  {mask},
                                                  {Shaped(out.get(), {1, 1})},
                                                  {},
                                                  {}};
    RunWithWorkspace("BatchNormBackward", arguments,
                     [&] { Note(aclDestroyBoolArray(faulty ? mask : nullptr)); });
    Note(aclDestroyBoolArray(mask));
  };
  ExpectOnlyFaultyTrips(program, {"error[use-after-free]: the descriptor of `outputMask`"});
}

TEST(ScalarInAList, MustLiveUntilPhaseTwo) {
  if (catalog::Find("ForeachDivScalarList") == nullptr) GTEST_SKIP() << "it is not built";
  const auto program = [](bool faulty) {
    const DeviceMemory memory[2];
    float two = 2;
    const aclScalar* scalar = aclCreateScalar(&two, ACL_FLOAT);
    const aclTensor* tensors[] = {Floats(memory[0].get()), Floats(memory[1].get())};
    aclScalarList* scalars = aclCreateScalarList(&scalar, 1);
    aclTensorList* x = aclCreateTensorList(tensors, 1);
    aclTensorList* out = aclCreateTensorList(tensors + 1, 1);
    RunWithWorkspace("ForeachDivScalarList", {{x}, {scalars}, {out}},
                     [&] { Note(aclDestroyScalar(faulty ? scalar : nullptr)); });
    Note(aclDestroyScalarList(scalars));
    for (aclTensorList* list : {x, out}) Note(aclDestroyTensorList(list));
  };
  ExpectOnlyFaultyTrips(program, {"error[use-after-free]: the descriptor of `scalars`"});
}

TEST(Gradient, IsNotPickedByTheIndicesBesideIt) {
  if (catalog::Find("EmbeddingDenseBackward") == nullptr) GTEST_SKIP() << "it is not built";
  const auto program = [](bool faulty) {
    const DeviceMemory memory[3];
    const std::vector<catalog::Word> arguments = {{Shaped(memory[0].get(), {1, 4})},
                                                  {Shaped(memory[1].get(), {1}, ACL_INT64)},
                                                  {.integer = 2},
                                                  {.integer = -1},
                                                  {.integer = 0},
                                                  {Shaped(memory[2].get(), {2, 4})}};
    RunWithWorkspace("EmbeddingDenseBackward", arguments, [&] {
      Note(aclrtMemsetAsync(memory[0].get(), 4, 1, 4, NewStream()));
      if (!faulty) Note(aclrtSynchronizeDevice());
    });
  };
  ExpectOnlyFaultyTrips(program, {"error[missing-sync]: `grad` is read"});
}

}  // namespace
}  // namespace foothill::testing
