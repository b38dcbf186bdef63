// The rules that every entry point follows.
#include <algorithm>

#include "support/each_entry_point.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

using catalog::Parameter;
using catalog::Role;

std::string Quoted(const Parameter& parameter) { return std::string("`") + parameter.name + "`"; }

class Arguments : public EntryPointTest {
 protected:
  aclDataType UsualDType() const {
    for (const aclDataType dtype : {ACL_FLOAT, ACL_INT32}) {
      if (std::ranges::count(record_.dtypes, dtype) > 0) return dtype;
    }
    return record_.dtypes.back();
  }

  /// A valid call on tensors of one shape and, if it can be, one dtype.
  Args Valid(const Shape& shape = {2, 3}) const {
    if (record_.valid_call) return record_.valid_call(entry_);
    const Point point{UsualDType(), {}, {int{ACL_FLOAT}}};
    Args args;
    for (const Parameter& parameter : entry_.parameters) {
      if (parameter.role == Role::kCondition) {
        args.emplace_back(Tensor(ACL_BOOL, shape));
      } else if (parameter.is_tensor()) {
        args.emplace_back(
            Tensor(parameter.is_input() ? point.dtype : record_.ResultOf(point), shape));
      } else if (parameter.is_scalar()) {
        args.emplace_back(Scalar{1, point.dtype});
      } else {
        // The last axis, or else 0, which is a valid mode, count and dtype.
        args.emplace_back(parameter.name == std::string_view("dim") ? -1 : 0);
      }
    }
    return args;
  }

  /// Calls `body(parameter, args, arg)` for each parameter that `selects`, with a fresh valid call
  /// of which `arg` is the parameter's argument.
  template <class Selects, class Body>
  void ForEach(Selects selects, Body body) const {
    for (size_t i = 0; i < entry_.parameters.size(); ++i) {
      if (!std::invoke(selects, entry_.parameters[i])) continue;
      Args args = Valid();
      body(entry_.parameters[i], args, args[i]);
    }
  }

  /// Replaces each tensor in turn by a descriptor that operators refuse.
  void ExpectEachRefused(const Shape& shape, aclDataType dtype, aclFormat format, void* data,
                         const std::string& rule, aclnnStatus status = ACLNN_ERR_PARAM_INVALID) {
    aclTensor* odd =
        aclCreateTensor(shape.data(), shape.size(), dtype, nullptr, 0, format, nullptr, 0, data);
    ASSERT_NE(odd, nullptr);
    ForEach(&Parameter::is_tensor, [&](const Parameter& parameter, Args& args, Arg& arg) {
      arg = odd;
      ExpectRefusal(entry_.name, args, Quoted(parameter) + rule, status);
    });
    aclDestroyTensor(odd);
  }

  static bool IsDescriptor(const Parameter& p) { return p.is_tensor() || p.is_scalar(); }

  double memory_[16] = {};
};

TEST_P(Arguments, NullDescriptorIsRefused) {
  ForEach(IsDescriptor, [&](const Parameter& parameter, Args& args, Arg& arg) {
    if (parameter.optional) return;
    arg = static_cast<aclTensor*>(nullptr);
    ExpectRefusal(entry_.name, args, Quoted(parameter) + " must not be null", 161001);
  });
}

TEST_P(Arguments, NullOutParameterIsRefused) {
  const Args args = Valid();
  const std::string function = std::string("aclnn") + entry_.name + "GetWorkspaceSize";
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_EQ(entry_.plan(Words(args).data(), nullptr, &executor), 161001);
  ExpectMessage(function, 161001, "`workspaceSize` must not be null");
  EXPECT_EQ(entry_.plan(Words(args).data(), &size, nullptr), 161001);
  ExpectMessage(function, 161001, "`executor` must not be null");
  EXPECT_EQ(entry_.run(nullptr, 0, nullptr, nullptr), 161001);
  ExpectMessage(std::string("aclnn") + entry_.name, 161001, "`executor` must not be null");
}

TEST_P(Arguments, PointerThatIsNoDescriptorIsRefused) {
  ForEach(IsDescriptor, [&](const Parameter& parameter, Args& args, Arg& arg) {
    arg = static_cast<aclTensor*>(Arg(arg).word().descriptor);  // This destroys the descriptor.
    ExpectRefusal(entry_.name, args, "has been destroyed");
    arg = reinterpret_cast<aclTensor*>(memory_);
    ExpectRefusal(entry_.name, args, Quoted(parameter) + " must be a live acl");
  });
}

TEST_P(Arguments, RankAboveEightIsRefused) {
  ExpectEachRefused({1, 1, 1, 1, 1, 1, 1, 2, 3}, ACL_FLOAT, ACL_FORMAT_ND, memory_,
                    " must have rank 8 or less, but shape [1, 1, 1, 1, 1, 1, 1, 2, 3] has rank 9");
}

TEST_P(Arguments, PackedFormatIsRefused) {
  ExpectEachRefused({2, 3}, ACL_FLOAT, ACL_FORMAT_NC1HWC0, memory_,
                    " must have format ND, or one that only labels its axes, such as NCHW, but has "
                    "format NC1HWC0");
}

TEST_P(Arguments, TypeThatNoOperatorTakesIsRefused) {
  for (const int dtype : {int{ACL_STRING}, int{ACL_INT4}, int{ACL_DT_UNDEFINED}, 5, 1 << 30}) {
    ExpectEachRefused({2, 3}, static_cast<aclDataType>(dtype), ACL_FORMAT_ND, memory_,
                      " must be of a bool, integer, floating or complex dtype");
  }
}

TEST_P(Arguments, NullDataIsRefused) {
  ExpectEachRefused({2, 3}, ACL_FLOAT, ACL_FORMAT_ND, nullptr,
                    " must not be null, since its shape is [2, 3]", 161001);
}

TEST_P(Arguments, DTypeOutsideTheContractIsRefused) {
  for (const aclDataType dtype : AllDTypes()) {
    if (std::ranges::count(record_.dtypes, dtype) != 0) continue;
    const auto is_input_tensor = [](const Parameter& p) { return p.is_input() && p.is_tensor(); };
    ForEach(is_input_tensor, [&](const Parameter& parameter, Args& args, Arg& arg) {
      arg = Tensor(dtype, {2, 3});
      ExpectRefusal(entry_.name, args, Quoted(parameter) + " must have dtype ");
      ExpectRefusal(entry_.name, args, std::string(", but has ") + Info(dtype).name);
    });
  }
}

TEST_P(Arguments, OutputThatOverlapsItselfIsRefused) {
  ForEach(&Parameter::is_output, [&](const Parameter& parameter, Args& args, Arg& arg) {
    const std::string rule = Quoted(parameter) + " of shape [2, 3] must not overlap itself";
    arg = Tensor(arg.tensor()->dtype(), {2, 3}, {0, 1});
    ExpectRefusal(entry_.name, args,
                  rule + ", but its strides [0, 1] give two indices one address");
    arg = Tensor(arg.tensor()->dtype(), {2, 3}, {2, -1});
    ExpectRefusal(entry_.name, args, rule);
  });
}

using Shapes = Arguments;

TEST_P(Shapes, OutputOfAnotherShapeIsRefused) {
  const auto is_separate = [](const Parameter& p) { return p.role == Role::kOutput; };
  ForEach(is_separate, [&](const Parameter& parameter, Args& args, Arg& arg) {
    arg = Tensor(arg.tensor()->dtype(), {3, 2});
    ExpectRefusal(entry_.name, args,
                  record_.fills_out ? "must broadcast to `selfRef` of shape [3, 2]"
                                    : Quoted(parameter) + " must have shape [2, 3]");
    if (record_.fills_out) return;
    arg = Tensor(arg.tensor()->dtype(), {1, 2, 3});
    ExpectRefusal(entry_.name, args, "but has shape [1, 2, 3]");
  });
}

TEST_P(Shapes, EmptyTensorsNeedNoDataAndNoWorkspace) {
  const Shape shape = {0, 3};
  Args args = Valid(shape);
  Invoke(entry_.name, args);
  std::vector<std::shared_ptr<aclTensor>> without_data;
  for (Arg& arg : args) {
    if (!arg.tensor()) continue;
    EXPECT_TRUE(arg.tensor()->Untouched());
    without_data.emplace_back(aclCreateTensor(shape.data(), 2, arg.tensor()->dtype(), nullptr, 0,
                                              ACL_FORMAT_ND, nullptr, 0, nullptr),
                              aclDestroyTensor);
    arg = without_data.back().get();
  }
  uint64_t size = 77;
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(entry_.plan(Words(args).data(), &size, &executor), ACLNN_SUCCESS);
  EXPECT_EQ(size, 0);
  EXPECT_EQ(entry_.run(nullptr, 0, executor, nullptr), ACLNN_SUCCESS);
}

TEST_P(Shapes, RankZeroHoldsOneElement) {
  const Args args = Valid({});
  if (record_.width > 1) return ExpectRefusal(entry_.name, args, "`dim` must name an axis");
  for (size_t i = 0; i < args.size(); ++i) {
    if (entry_.parameters[i].is_input() && args[i].tensor()) {
      Encode(0.5, args[i].tensor()->dtype(), args[i].tensor()->at());
    }
  }
  Invoke(entry_.name, args);
  for (const Arg& arg : args) {
    EXPECT_TRUE(!arg.tensor() || (arg.tensor()->GuardsIntact() && !arg.tensor()->Untouched()));
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Arguments, Arguments::EveryEntryPoint(), Arguments::Label);
INSTANTIATE_TEST_SUITE_P(Every, Shapes, Shapes::EveryForm(), Shapes::Label);

}  // namespace
}  // namespace foothill::testing
