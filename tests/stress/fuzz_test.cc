// Arbitrary arguments get a clear refusal or a right answer. A slow one shows as a timeout.
#include <gmock/gmock.h>

#include "support/drawn_call.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

using catalog::Role;

class Fuzz : public ::testing::TestWithParam<const catalog::EntryPoint*> {
 protected:
  static void ExpectClearMessage() {
    EXPECT_THAT(aclGetRecentErrMsg(),
                ::testing::AllOf(::testing::HasSubstr("`"), ::testing::HasSubstr(" must ")));
  }

  static void ExpectClearRefusal(aclnnStatus status) {
    EXPECT_THAT(status, ::testing::AnyOf(ACLNN_ERR_PARAM_INVALID, ACLNN_ERR_PARAM_NULLPTR))
        << aclGetRecentErrMsg();
    ExpectClearMessage();
  }

  int64_t WildSize() {
    if (random_.OneIn(2)) return random_.Between(0, 3);
    if (random_.OneIn(30)) return random_.Pick<int64_t>({-1, INT64_MIN});
    return (INT64_MAX >> random_.Between(0, 60)) + random_.Between(-1, 0);
  }

  Shape WildShape() {
    Shape shape(random_.Pick<int>({0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 8, 9, 65}));
    for (int64_t& size : shape) size = WildSize();
    return shape;
  }

  /// Its data is one byte, which phase one must not read. Null if it is refused.
  aclTensor* WildTensor(Shape shape, int dtype) {
    static std::byte data;
    if (random_.OneIn(6)) shape = WildShape();
    if (random_.OneIn(10)) dtype = static_cast<int>(random_.Between(-2, 63));
    Shape strides(shape.size());
    for (int64_t& stride : strides) stride = random_.OneIn(2) ? WildSize() : ~WildSize();
    const bool has_strides = random_.OneIn(4);
    const int64_t offset = random_.OneIn(10) ? ~WildSize() : 0;
    const int64_t format = random_.OneIn(20) ? random_.Between(-1, 63) : int64_t{ACL_FORMAT_ND};
    aclTensor* tensor = aclCreateTensor(shape.data(), shape.size(), static_cast<aclDataType>(dtype),
                                        has_strides ? strides.data() : nullptr, offset,
                                        static_cast<aclFormat>(format), nullptr, 0,
                                        random_.OneIn(40) ? nullptr : &data);
    if (tensor == nullptr) ExpectClearMessage();
    return tensor;
  }

  const catalog::EntryPoint& entry_ = *GetParam();
  Random random_ = RandomFor(entry_);
};

TEST_P(Fuzz, PhaseOneTakesAnyDescriptors) {
  for (int trial = 0; trial < 4 * Trials(50) && !HasFailure(); ++trial) {
    const Shape shape = WildShape();
    const aclDataType usual = random_.OneIn(2) ? ACL_FLOAT : random_.Pick(AllDTypes());
    const bool opens = random_.OneIn(2) && catalog::IsArray(entry_);
    Args plain;
    std::vector<std::shared_ptr<void>> owned;
    std::vector<catalog::Word> words;
    for (const catalog::Parameter& parameter : entry_.parameters) {
      const Role role = parameter.role;
      const aclDataType dtype = role == Role::kIndex       ? ACL_INT64
                                : role == Role::kCondition ? ACL_BOOL
                                                           : usual;
      const auto tensor = [&] {
        const bool is_open = opens && (role == Role::kOutput || role == Role::kOutputs);
        return is_open ? foothillCreateOpenTensor() : WildTensor(shape, dtype);
      };
      if (parameter.is_tensor()) {
        words.push_back({owned.emplace_back(tensor(), aclDestroyTensor).get()});
      } else if (parameter.is_list()) {
        std::vector<const aclTensor*> items(random_.Between(0, 3));
        for (const aclTensor*& item : items) item = tensor();
        std::erase(items, nullptr);
        aclTensorList* list = aclCreateTensorList(items.data(), items.size());
        words.push_back({owned.emplace_back(list, aclDestroyTensorList).get()});
      } else {
        const int rank = static_cast<int>(shape.size());
        words.push_back(plain.emplace_back(DrawPlain(random_, parameter, rank)).word());
      }
    }
    if (const aclnnStatus status = TryPlan(entry_, words)) ExpectClearRefusal(status);
  }
}

TEST_P(Fuzz, AnyViewsGiveWhatPackedCopiesDo) {
  int answers = 0;
  for (int trial = 0; trial < Trials(50) || (answers == 0 && trial < 5000); ++trial) {
    const DrawnCall call(random_, entry_, trial % 8 == 7 ? 300 : 12);
    SCOPED_TRACE(call.Describe());
    const DrawnCall packed = call.Packed();
    const std::string before = call.Results();
    const aclnnStatus status = call.Run();
    ASSERT_TRUE(call.GuardsIntact());
    if (status != ACLNN_SUCCESS) {
      ExpectClearRefusal(status);
      ASSERT_TRUE(call.Results() == before);
      continue;
    }
    ++answers;
    ASSERT_OK(packed.Run());
    ASSERT_TRUE(call.Results() == packed.Results());
  }
  EXPECT_GT(answers, 0);
}

INSTANTIATE_TEST_SUITE_P(Every, Fuzz, ::testing::ValuesIn(AllEntryPoints()),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace foothill::testing
