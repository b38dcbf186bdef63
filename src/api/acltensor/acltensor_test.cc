#include <algorithm>
#include <map>

#include "acl/acl.h"
#include "acltensor/elementwise_solution.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

constexpr auto kIdentity = ACLTENSOR_OP_IDENTITY;
constexpr auto kSingle = ACLTENSOR_COMPUTE_DESC_32F;
constexpr int kInvalid = ACLTENSOR_STATUS_INVALID_VALUE;

struct Unary {
  acltensorOperator_t op;
  const char* name;
  double (*reference)(double);
};

const std::vector<Unary> kUnary = {
    {kIdentity, "Add", [](double x) { return x; }},
    {ACLTENSOR_OP_NEG, "Neg", [](double x) { return -x; }},
    {ACLTENSOR_OP_ABS, "Abs", std::fabs},
    {ACLTENSOR_OP_RELU, "Relu", [](double x) { return std::max(x, 0.0); }},
    {ACLTENSOR_OP_CEIL, "Ceil", std::ceil},
    {ACLTENSOR_OP_FLOOR, "Floor", std::floor},
    {ACLTENSOR_OP_RCP, "Reciprocal", [](double x) { return 1 / x; }},
    {ACLTENSOR_OP_SQRT, "Sqrt", std::sqrt},
    {ACLTENSOR_OP_EXP, "Exp", std::exp},
    {ACLTENSOR_OP_LOG, "Log", std::log},
    {ACLTENSOR_OP_SIGMOID, "Sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
    {ACLTENSOR_OP_SIN, "Sin", std::sin},
    {ACLTENSOR_OP_COS, "Cos", std::cos},
    {ACLTENSOR_OP_TAN, "Tan", std::tan},
    {ACLTENSOR_OP_ASIN, "Asin", std::asin},
    {ACLTENSOR_OP_ACOS, "Acos", std::acos},
    {ACLTENSOR_OP_ATAN, "Atan", std::atan},
    {ACLTENSOR_OP_SINH, "Sinh", std::sinh},
    {ACLTENSOR_OP_COSH, "Cosh", std::cosh},
    {ACLTENSOR_OP_TANH, "Tanh", std::tanh},
    {ACLTENSOR_OP_ASINH, "Asinh", std::asinh},
    {ACLTENSOR_OP_ACOSH, "Acosh", std::acosh},
    {ACLTENSOR_OP_ATANH, "Atanh", std::atanh}};

struct Binary {
  acltensorOperator_t op;
  const char* name;
  double (*reference)(double, double);
};

const std::vector<Binary> kBinary = {
    {ACLTENSOR_OP_ADD, "Add", [](double a, double b) { return a + b; }},
    {ACLTENSOR_OP_SUB, "Sub", [](double a, double b) { return a - b; }},
    {ACLTENSOR_OP_MUL, "Mul", [](double a, double b) { return a * b; }},
    {ACLTENSOR_OP_DIV, "Div", [](double a, double b) { return a / b; }},
    {ACLTENSOR_OP_MAX, "Maximum", [](double a, double b) { return std::max(a, b); }},
    {ACLTENSOR_OP_MIN, "Minimum", [](double a, double b) { return std::min(a, b); }}};

const std::map<aclDataType, acltensorDataType_t> kTypes = {{ACL_FLOAT16, ACLTENSOR_R_16F},
                                                           {ACL_BF16, ACLTENSOR_R_16BF},
                                                           {ACL_FLOAT, ACLTENSOR_R_32F},
                                                           {ACL_DOUBLE, ACLTENSOR_R_64F}};

/// A tensor with a letter for each axis.
struct Labelled {
  Tensor tensor;
  std::vector<int32_t> modes;
  acltensorTensorDescriptor_t desc;

  double At(const std::map<int32_t, int64_t>& index) const {
    int64_t offset = 0;
    for (size_t i = 0; i < modes.size(); ++i) offset += index.at(modes[i]) * tensor.strides()[i];
    return Decode(tensor.dtype(), tensor.at(offset)).re.ToDouble();
  }
};

class AclTensor : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_UNLESS_BUILT("Add");
    ASSERT_OK(acltensorCreate(&handle_));
  }

  void TearDown() override {
    for (auto* desc : descriptors_) ASSERT_OK(acltensorDestroyTensorDescriptor(desc));
    ASSERT_OK(acltensorDestroyOperationDescriptor(operation_));
    ASSERT_OK(acltensorDestroyPlan(plan_));
    ASSERT_OK(acltensorDestroy(handle_));
  }

  Labelled Label(const Tensor& tensor, const std::string& modes) {
    EXPECT_EQ(acltensorCreateTensorDescriptor(handle_, &descriptors_.emplace_back(), modes.size(),
                                              tensor.shape().data(), tensor.strides().data(),
                                              kTypes.at(tensor.dtype()), 1),
              0);
    return {tensor, {modes.begin(), modes.end()}, descriptors_.back()};
  }

  acltensorStatus_t CreateBinary(const Labelled& a, const Labelled& c, const Labelled& d,
                                 acltensorOperator_t op, acltensorOperator_t unary = kIdentity) {
    return acltensorCreateElementwiseBinary(handle_, &operation_, a.desc, a.modes.data(), unary,
                                            c.desc, c.modes.data(), kIdentity, d.desc,
                                            d.modes.data(), op, kSingle);
  }

  /// Of the latest operation, which it destroys.
  acltensorPlan_t Plan() {
    acltensorDestroyPlan(plan_);
    EXPECT_EQ(acltensorCreatePlan(handle_, &plan_, operation_, nullptr, 0), 0)
        << aclGetRecentErrMsg();
    acltensorDestroyOperationDescriptor(operation_);
    return plan_;
  }

  acltensorStatus_t RunBinary(const Labelled& a, const Labelled& c, const Labelled& d,
                              acltensorOperator_t op, float alpha = 1,
                              aclrtStream stream = nullptr) {
    const float gamma = 1;
    EXPECT_EQ(CreateBinary(a, c, d, op), 0) << aclGetRecentErrMsg();
    return acltensorElementwiseBinaryExecute(handle_, Plan(), &alpha, a.tensor.at(), &gamma,
                                             c.tensor.at(), d.tensor.at(), stream);
  }

  /// Some of the modes of `extents`, or `all`, in any order and layout.
  Labelled Draw(Random& random, const std::map<int32_t, int64_t>& extents, bool all) {
    std::string modes;
    for (const auto& [mode, extent] : extents) {
      if (all || !random.OneIn(4)) modes.insert(random.Between(0, modes.size()), 1, mode);
    }
    Shape shape;
    for (const char mode : modes) shape.push_back(extents.at(mode));
    const auto dtype = random.Pick<aclDataType>({ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE});
    const Tensor tensor = random.AnyView(dtype, shape, !all);
    for (const int64_t offset : all ? Shape() : tensor.Offsets(shape)) {
      Encode(random.Between(1, 64) / 4.0, dtype, tensor.at(offset));
    }
    return Label(tensor, modes);
  }

  acltensorHandle_t handle_ = nullptr;
  std::vector<acltensorTensorDescriptor_t> descriptors_;
  acltensorOperationDescriptor_t operation_ = nullptr;
  acltensorPlan_t plan_ = nullptr;
};

TEST_F(AclTensor, TrinaryOperationsMatchTheReferenceForAnyModesLayoutsAndDTypes) {
  for (uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    std::map<int32_t, int64_t> extents;
    for (const int64_t size : random.AnyShape(6, 300)) extents['a' + extents.size()] = size;
    const Labelled in[] = {Draw(random, extents, false), Draw(random, extents, false),
                           Draw(random, extents, false)};
    const Labelled d = Draw(random, extents, true);
    const Binary first = random.Pick(kBinary);
    const Binary second = random.Pick(kBinary);
    if (catalog::Find(first.name) == nullptr || catalog::Find(second.name) == nullptr) continue;
    const bool single = random.OneIn(2);
    const std::vector<double> factors = {1, 1, -2, 0.375};
    const double wide[] = {random.Pick(factors), random.Pick(factors), random.Pick(factors)};
    const float narrow[] = {float(wide[0]), float(wide[1]), float(wide[2])};
    const auto scale = [&](int i) {
      return single ? static_cast<const void*>(narrow + i) : wide + i;
    };

    ASSERT_OK(acltensorCreateElementwiseTrinary(
        handle_, &operation_, in[0].desc, in[0].modes.data(), kIdentity, in[1].desc,
        in[1].modes.data(), kIdentity, in[2].desc, in[2].modes.data(), kIdentity, d.desc,
        d.modes.data(), first.op, second.op, single ? kSingle : ACLTENSOR_COMPUTE_DESC_64F));
    ASSERT_OK(acltensorElementwiseTrinaryExecute(handle_, Plan(), scale(0), in[0].tensor.at(),
                                                 scale(1), in[1].tensor.at(), scale(2),
                                                 in[2].tensor.at(), d.tensor.at(), nullptr));

    const auto rounded = [&](double x) { return single ? static_cast<float>(x) : x; };
    for (int64_t flat = 0; flat < Count(d.tensor.shape()); ++flat) {
      std::map<int32_t, int64_t> index;
      for (int64_t rest = flat; const auto& [mode, extent] : extents) {
        index[mode] = std::exchange(rest, rest / extent) % extent;
      }
      const double ab =
          rounded(first.reference(wide[0] * in[0].At(index), wide[1] * in[1].At(index)));
      const double want = rounded(second.reference(ab, wide[2] * in[2].At(index)));
      ASSERT_EQ(d.At(index), Converted(want, ACL_DOUBLE, d.tensor.dtype()).re.ToDouble());
    }
    EXPECT_TRUE(d.tensor.GuardsIntact());
  }
}

TEST_F(AclTensor, PermutesWithEachUnaryOperator) {
  const Labelled a = Label(Tensor::Of(ACL_FLOAT, {2, 2}, {-0.75, 0.25, 1.5, 3}), "ij");
  const Labelled b = Label(Tensor(ACL_FLOAT, {2, 2}), "ji");
  const float alpha = 2;
  for (const auto& [op, name, reference] : kUnary) {
    const acltensorStatus_t status = acltensorCreatePermutation(
        handle_, &operation_, a.desc, a.modes.data(), op, b.desc, b.modes.data(), kSingle);
    ASSERT_EQ(status, catalog::Find(name) != nullptr ? 0 : ACLTENSOR_STATUS_NOT_SUPPORTED);
    if (status != 0) continue;
    ASSERT_OK(acltensorPermute(handle_, Plan(), &alpha, a.tensor.at(), b.tensor.at(), nullptr));
    for (int i = 0; const double x : {-0.75, 1.5, 0.25, 3.0}) {
      EXPECT_LE(UlpError(b.tensor.data<float>()[i++], 2 * reference(x), Info(ACL_FLOAT)), 4)
          << name;
    }
  }
}

TEST_F(AclTensor, NullStridesMakeTheFirstModeFastest) {
  const Tensor a = Tensor::Of(ACL_FLOAT, {6}, {1, 2, 3, 4, 5, 6});
  const int64_t shape[] = {2, 3};
  ASSERT_OK(acltensorCreateTensorDescriptor(handle_, &descriptors_.emplace_back(), 2, shape,
                                            nullptr, ACLTENSOR_R_32F, 256));
  const Labelled dense{a, {'i', 'j'}, descriptors_.back()};
  const Labelled rows = Label(a.View({2, 3}, {3, 1}), "ij");
  ASSERT_OK(RunBinary(dense, Label(Tensor::Of(ACL_FLOAT, {}, {0}), ""), rows, ACLTENSOR_OP_ADD));
  ExpectValues(a, {1, 3, 5, 2, 4, 6});
}

TEST_F(AclTensor, DoesNotReadATensorWhoseFactorIsZero) {
  const Labelled c = Label(Tensor::Of(ACL_DOUBLE, {2}, {1, 2}), "i");
  ASSERT_OK(CreateBinary(c, c, c, ACLTENSOR_OP_SUB));
  const float factors[] = {0, 3};
  ASSERT_OK(acltensorElementwiseBinaryExecute(handle_, Plan(), factors, nullptr, factors + 1,
                                              c.tensor.at(), c.tensor.at(), nullptr));
  ExpectValues(c.tensor, {-3, -6});
}

TEST_F(AclTensor, RunsOnTheEngineThatItWasPlannedFor) {
  const Labelled x = Label(Tensor::Of(ACL_FLOAT16, {3}, {1, 2, 3}), "i");
  const float one = 1;
  for (const char* engine : {"cpu", "aicore"}) {
    ASSERT_OK(CreateBinary(x, x, x, ACLTENSOR_OP_ADD));
    acltensorPlan_t plan = (ScopedEngine(engine), Plan());
    foothillKernelStats stats;
    foothillTakeKernelStats(&stats);
    ASSERT_OK(acltensorElementwiseBinaryExecute(handle_, plan, &one, x.tensor.at(), &one,
                                                x.tensor.at(), x.tensor.at(), nullptr));
    foothillTakeKernelStats(&stats);
    EXPECT_EQ(stats.launches, engine[0] == 'a' ? 1 : 0);
  }
  ExpectValues(x.tensor, {4, 8, 12});
}

TEST_F(AclTensor, NamesEachMistake) {
  const Tensor memory(ACL_FLOAT, {2, 3});
  const Labelled d = Label(memory, "ij");
  const auto expect = [&](acltensorStatus_t status, const char* message) {
    EXPECT_EQ(status, kInvalid);
    ExpectMessage("acltensorCreateElementwiseBinary", kInvalid, message);
    EXPECT_EQ(operation_, nullptr);
  };
  const auto add = ACLTENSOR_OP_ADD;
  expect(CreateBinary(Label(memory, "ik"), d, d, add),
         "`modeA` must have only modes of `modeD`, but has 'k'");
  expect(CreateBinary(d, Label(memory, "ji"), d, add),
         "mode 'j' of `modeC` must have extent 3, as in `modeD`, but has 2");
  expect(CreateBinary(d, d, Label(memory, "\7\7"), add),
         "`modeD` must not repeat a mode, but repeats 7");
  expect(CreateBinary(d, d, Label(memory.View({2, 3}, {1, 1}), "ij"), add),
         "`D` of shape [2, 3] must not overlap itself");
  expect(CreateBinary(d, d, d, kIdentity),
         "`opAC` must be a binary operator, from 101 to 106, but is 1");
  expect(CreateBinary(d, d, d, add, add),
         "`opA` must be a unary operator, from 1 to 23, but is 101");
  expect(CreateBinary({memory, {}, d.desc}, d, d, add), "`modeA` must not be null");
  expect(
      CreateBinary(d, {memory, {}, reinterpret_cast<acltensorTensorDescriptor_t>(handle_)}, d, add),
      "`descC` must be a live acltensorTensorDescriptor_t");

  acltensorTensorDescriptor_t desc = nullptr;
  const auto type = ACLTENSOR_R_32F;
  const int64_t sizes[] = {1L << 40, 1L << 40, -1};
  EXPECT_FAILS(acltensorCreateTensorDescriptor(handle_, &desc, 9, sizes, nullptr, type, 1),
               kInvalid, "`numModes` must be at most 8, but is 9");
  EXPECT_FAILS(acltensorCreateTensorDescriptor(handle_, &desc, 3, sizes, nullptr, type, 1),
               kInvalid, "`shape` must have no negative size");
  EXPECT_FAILS(acltensorCreateTensorDescriptor(handle_, &desc, 2, sizes, nullptr, type, 1),
               kInvalid, "at most 2^56 bytes");
  EXPECT_FAILS(
      acltensorCreateTensorDescriptor(handle_, &desc, 0, sizes, nullptr, acltensorDataType_t(9), 1),
      kInvalid, "`dataType` must be");
  EXPECT_FAILS(acltensorCreateTensorDescriptor(nullptr, &desc, 0, sizes, nullptr, type, 1),
               kInvalid, "`handle` must not be null");
  acltensorPlanPreference_t pref = nullptr;
  EXPECT_FAILS(
      acltensorCreatePlanPreference(handle_, &pref, acltensorAlgo_t(2), ACLTENSOR_JIT_MODE_NONE),
      kInvalid, "`algo` must be");

  const float one = 1;
  void* const data = memory.at();
  ASSERT_OK(CreateBinary(d, d, d, add));
  Plan();
  EXPECT_FAILS(acltensorPermute(handle_, plan_, &one, data, data, nullptr), kInvalid,
               "`plan` must be of a permutation, but is of a binary operation");
  EXPECT_FAILS(
      acltensorElementwiseBinaryExecute(handle_, plan_, &one, data, nullptr, data, data, nullptr),
      kInvalid, "`gamma` must not be null");
  EXPECT_FAILS(
      acltensorElementwiseBinaryExecute(handle_, plan_, &one, data, &one, nullptr, data, nullptr),
      kInvalid, "`C` must not be null");
  EXPECT_TRUE(memory.Untouched());
}

/// A solution that only marks D. It stays registered, so the test of it has a process of its own.
void RegisterMarker(uint32_t rank, float mark, aclrtStream stream) {
  const auto function = [=](const ElementwiseArgs& args) {
    if (args.stream != stream) return ACLTENSOR_STATUS_NOT_SUPPORTED;
    std::fill_n(static_cast<float*>(args.bufferD), args.size,
                mark + *static_cast<const float*>(args.bufferA));
    return ACLTENSOR_STATUS_SUCCESS;
  };
  const SolutionUid uid{ACLTENSOR_OP_SUB, ACLTENSOR_R_32F, rank};
  ASSERT_OK(ElementwiseSolutionRegistry::instance().registerSolution(
      std::make_shared<ElementwiseSolution>(uid, function)));
}

TEST_F(AclTensor, AUsersSolutionServesDenseCallsAndAnExactRankWins) {
  const auto check = [&] {
    aclrtStream stream = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    ASSERT_OK(aclrtCreateStream(&stream));
    RegisterMarker(2, 200, stream);
    RegisterMarker(0, 100, stream);
    const auto sub = [&](const Shape& shape, const std::string& a, const std::string& d,
                         float alpha = 1) {
      const Labelled x = Label(Tensor::Of(ACL_FLOAT, shape, {3}), a);
      const Labelled out = Label(Tensor(ACL_FLOAT, shape), d);
      EXPECT_EQ(RunBinary(x, x, out, ACLTENSOR_OP_SUB, alpha, stream), 0) << aclGetRecentErrMsg();
      return *out.tensor.data<float>();
    };
    EXPECT_EQ(sub({2, 2}, "ij", "ij"), 203);
    EXPECT_EQ(sub({2, 2}, "ij", "ij", 2), 206);
    EXPECT_EQ(sub({4}, "i", "i"), 103);
    EXPECT_EQ(sub({2, 2}, "ij", "ji"), 0);

    const Tensor x = Tensor::Of(ACL_FLOAT, {2}, {3});
    EXPECT_THROW(Invoke("Sub", {x, x, Scalar{1}, x}), std::runtime_error);
    ExpectMessage("aclnnSub", ACL_ERROR_RT_FAILURE,
                  "solution of Sub returned ACLTENSOR_STATUS_NOT_SUPPORTED");
    Invoke("Sub", {x, x, Scalar{2}, x});
    ExpectValues(x, {-3, -3});
  };
  GTEST_FLAG_SET(death_test_style, FOOTHILL_DEATH_TEST_STYLE);
  EXPECT_EXIT((check(), _exit(HasFailure() ? 1 : 0)), ::testing::ExitedWithCode(0), "");
  EXPECT_EQ(ElementwiseSolutionRegistry::instance().registerSolution(nullptr), kInvalid);
}

}  // namespace
}  // namespace foothill::testing
