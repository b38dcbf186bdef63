#include <cstring>
#include <map>

#include "support/expect.h"

namespace foothill::testing {
namespace {

Scalar Int(int64_t value) { return {value, ACL_INT64}; }
Scalar Real(double value) { return {value, ACL_DOUBLE}; }
DTypes Numbers() { return DTypesOf(Family::kInteger, Family::kComplex); }

Args ValidCall(const catalog::EntryPoint& entry) {
  const Tensor out(ACL_FLOAT, {2, 3});
  const std::map<std::string, Args> calls = {
      {"InplaceFillScalar", {out, Int(7)}},
      {"InplaceFillTensor", {out, Tensor(ACL_FLOAT, {})}},
      {"InplaceZero", {out}},
      {"InplaceOne", {out}},
      {"InplaceFillDiagonal", {out, Int(7), false}},
      {"Eye", {2, 3, out}},
      {"Arange", {Int(0), Int(6), Int(1), out}},
      {"Range", {Int(0), Int(5), Int(1), out}},
      {"Linspace", {Int(0), Int(1), 6, out}},
      {"LogSpace", {Int(0), Int(1), 6, 10.0, out}},
  };
  return calls.at(entry.name);
}

const bool kAdded = [] {
  for (const char* op : {"InplaceFillScalar", "InplaceFillTensor", "InplaceZero", "InplaceOne",
                         "InplaceFillDiagonal", "Eye"}) {
    AddCase({.op = op, .dtypes = AllDTypes(), .valid_call = ValidCall});
  }
  for (const char* op : {"Arange", "Range", "Linspace", "LogSpace"}) {
    AddCase({.op = op, .dtypes = Numbers(), .valid_call = ValidCall});
  }
  return true;
}();

/// The elements in row-major order.
std::string Bytes(const Tensor& tensor) {
  std::string bytes;
  for (const int64_t offset : tensor.Offsets(tensor.shape())) {
    bytes.append(reinterpret_cast<const char*>(tensor.at(offset)), tensor.element_size());
  }
  return bytes;
}

/// Calls `name` with `args` and a vector of `count` elements, and gives that.
Tensor Sequence(const std::string& name, Args args, aclDataType dtype, int64_t count) {
  Tensor out(dtype, {count});
  args.emplace_back(out);
  Invoke(name, args);
  EXPECT_TRUE(out.GuardsIntact());
  return out;
}

void ExpectSequence(const std::string& name, const Args& args, aclDataType dtype,
                    const std::vector<Value>& expected) {
  SCOPED_TRACE(Describe(name, args));
  OnEveryTarget([&] { ExpectValues(Sequence(name, args, dtype, std::ssize(expected)), expected); });
}

TEST(Fill, WritesTheConvertedValueToAnyView) {
  Random random(1);
  for (int trial = 0; trial < 800; ++trial) {
    const ScopedSettings settings(2, random.Pick(SimdTargets()));
    const aclDataType from = random.Pick(AllDTypes());
    const aclDataType to = random.Pick(AllDTypes());
    const Shape shape = random.AnyShape(8, trial % 101 == 0 ? 100000 : 90);
    const Tensor out = random.AnyView(to, shape, false);
    Value value = random.AnyValue(from);
    if (value.re.is_nan() || value.im.is_nan()) continue;  // Its payload may vary.
    switch (trial % 4) {
      case 0:
        Invoke("InplaceFillScalar", {out, Scalar{value, from}});
        break;
      case 1:
        Invoke("InplaceFillTensor", {out, Tensor::Of(from, Shape(trial % 7, 1), {value})});
        break;
      default:
        value = trial % 2;
        Invoke(trial % 2 == 0 ? "InplaceZero" : "InplaceOne", {out});
    }
    ASSERT_TRUE(Bytes(out) == Bytes(Tensor::Of(to, shape, {Converted(value, from, to)})))
        << "trial " << trial << ": " << ToString(value) << " into " << out.Describe();
    ASSERT_TRUE(out.GuardsIntact());
  }
}

TEST(Fill, TakesNanOrAnElementOfTheOutput) {
  const Tensor x = Tensor::Of(ACL_FLOAT16, {3}, {1, 2, 3});
  Invoke("InplaceFillTensor", {x, x.View({}, {}, 1)});
  ExpectValues(x, {2, 2, 2});
  Invoke("InplaceFillScalar", {x, Real(kNan)});
  ExpectValues(x, {kNan, kNan, kNan});
}

TEST(Fill, RefusesAValueOfAnotherSize) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("InplaceFillTensor", {x, x}, "`value` must have one element, but has shape [2]");
  ExpectRefusal("InplaceFillTensor", {x, Tensor(ACL_FLOAT, {0})}, "but has shape [0]");
}

TEST(FillDiagonal, AndEyeWriteTheRightElementsOfAnyMatrix) {
  Random random(2);
  for (int trial = 0; trial < 600; ++trial) {
    const int64_t rows = random.Between(0, 14);
    const int64_t cols = random.Between(0, 5);
    const bool wrap = random.OneIn(2);
    const Tensor out = random.AnyView(random.Pick(AllDTypes()), {rows, cols}, false);
    std::vector<Value> eye;
    std::vector<Value> cleared;
    for (int64_t i = 0; i < rows * cols; ++i) {
      eye.emplace_back(i / cols == i % cols);
      cleared.emplace_back(wrap ? i % (cols + 1) != 0 : i / cols != i % cols);
    }
    SCOPED_TRACE(out.Describe());
    Invoke("Eye", {rows, cols, out});
    ExpectValues(out, eye);
    Invoke("InplaceOne", {out});
    Invoke("InplaceFillDiagonal", {out, Int(0), wrap});
    ExpectValues(out, cleared);
    ASSERT_TRUE(out.GuardsIntact());
  }
}

TEST(FillDiagonal, TakesCubes) {
  const Tensor cube = Tensor::Of(ACL_INT8, {2, 2, 2}, {1});
  Invoke("InplaceFillDiagonal", {cube, Real(7.9), true});
  ExpectValues(cube, {7, 1, 1, 1, 1, 1, 1, 7});
  ExpectRefusal("InplaceFillDiagonal", {Tensor(ACL_INT8, {2, 2, 3}), Int(1), false},
                "`selfRef` must have equal sizes if its rank is above 2, but has shape [2, 2, 3]");
  ExpectRefusal("InplaceFillDiagonal", {Tensor(ACL_INT8, {2}), Int(1), false},
                "`selfRef` must have rank 2 or more, but has shape [2]");
}

TEST(Eye, RefusesOtherSizes) {
  const Tensor out(ACL_FLOAT, {2, 3});
  ExpectRefusal("Eye", {3, 2, out}, "`out` must have shape [3, 2], which follows from `n` and `m`");
  ExpectRefusal("Eye", {-2, 3, out}, "`n` must not be negative, but is -2");
  ExpectRefusal("Eye", {2, -1, out}, "`m` must not be negative, but is -1");
}

TEST(Arange, StopsBeforeTheEndAndRangeAtIt) {
  for (const aclDataType dtype : Numbers()) {
    ExpectSequence("Arange", {Int(1), Int(7), Int(2)}, dtype, {1, 3, 5});
    ExpectSequence("Range", {Int(1), Int(7), Int(2)}, dtype, {1, 3, 5, 7});
    ExpectSequence("Arange", {Real(7), Real(0.5), Int(-3)}, dtype, {7, 4, 1});
    ExpectSequence("Range", {Int(7), Int(0), Int(-3)}, dtype, {7, 4, 1});
    ExpectSequence("Arange", {Int(3), Int(3), Int(-1)}, dtype, {});
    ExpectSequence("Range", {Int(3), Int(3), Real(0.5)}, dtype, {3});
    ExpectSequence("Arange", {Int(0), Int(5), Real(1.5)}, dtype, {0, 1.5, 3, 4.5});
  }
}

TEST(Arange, IsExactForIntegersAndNeverOverflows) {
  ExpectSequence("Range", {Int(INT64_MAX - 1), Int(INT64_MAX), Int(1)}, ACL_INT64,
                 {INT64_MAX - 1, INT64_MAX});
  ExpectSequence("Arange", {Int(INT64_MIN), Int(INT64_MAX), Int(INT64_MAX)}, ACL_INT64,
                 {INT64_MIN, -1, INT64_MAX - 1});
  ExpectSequence("Arange", {Scalar{UINT64_MAX, ACL_UINT64}, Int(0), Int(INT64_MIN)}, ACL_UINT64,
                 {UINT64_MAX, INT64_MAX});
  ExpectSequence("Arange", {Int(254), Int(257), Int(1)}, ACL_UINT8, {254, 255, 0});
  ExpectSequence("Range", {Real(-1e308), Real(1e308), Real(1e308)}, ACL_DOUBLE, {-1e308, 0, 1e308});
  ExpectSequence("Arange", {Real(0), Real(1e-300), Real(1e300)}, ACL_DOUBLE, {0});
}

TEST(Arange, AllowsForTheCallersRounding) {
  // 0.3 / 0.1 is just above 3 for the nearest floats, and just below for the nearest doubles.
  for (const int64_t count : {3, 4}) {
    const Tensor out = Sequence("Arange", {Scalar{0}, Scalar{0.3}, Scalar{0.1}}, ACL_FLOAT, count);
    EXPECT_EQ(out.data<float>()[2], 0.2F);
    EXPECT_EQ(Sequence("Range", {Int(0), Real(0.3), Real(0.1)}, ACL_FLOAT, count).data<float>()[2],
              0.2F);
  }
  const auto refuse = [](Args args, int64_t count, int usual) {
    args.emplace_back(Tensor(ACL_FLOAT, {count}));
    ExpectRefusal("Arange", args, "`out` must have " + std::to_string(usual) + " elements, to go");
  };
  refuse({Int(0), Real(1), Real(0.1)}, 11, 10);
  for (const int64_t count : {2, 5}) refuse({Int(0), Real(0.3), Real(0.1)}, count, 3);
  for (const int64_t count : {3, 5}) {
    refuse({Int(0), Real(0.35), Real(0.1)}, count, 4);
    refuse({Real(0), Real(4), Real(1)}, count, 4);
    refuse({Real(1e7), Real(1e7 + 4), Real(1)}, count, 4);
    refuse({Real(1e6), Real(1e6 + 1), Real(0.25)}, count, 4);
    refuse({Int(INT64_MAX - 4), Int(INT64_MAX), Int(1)}, count, 4);
  }
}

TEST(Arange, RefusesStepsThatNeverArrive) {
  const Tensor out(ACL_FLOAT, {2});
  for (const char* op : {"Arange", "Range"}) {
    ExpectRefusal(op, {Int(0), Int(2), Int(0), out}, "`step` must not be zero, but is 0");
    ExpectRefusal(op, {Int(0), Int(2), Real(-0.5), out},
                  "`step` must be positive to lead from `start` = 0 to `end` = 2, but is -0.5");
    ExpectRefusal(op, {Int(INT64_MAX), Int(INT64_MAX - 1), Int(1), out}, "must be negative");
    ExpectRefusal(op, {Real(kNan), Int(2), Int(1), out}, "`start` must be finite, but is nan");
    ExpectRefusal(op, {Int(0), Real(kInf), Int(1), out}, "`end` must be finite, but is inf");
    ExpectRefusal(op, {Int(0), Real(1e300), Real(1e-300), out}, "`out` must have inf elements");
    ExpectRefusal(op, {Int(0), Int(2), Scalar{{1, 1}, ACL_COMPLEX64}, out}, "`step` must be real");
    ExpectRefusal(op, {Int(0), Int(2), Int(1), Tensor(ACL_BOOL, {2})}, "`out` must have dtype");
  }
}

TEST(Linspace, KeepsBothEnds) {
  for (const aclDataType dtype : Numbers()) {
    ExpectSequence("Linspace", {Int(10), Real(0), 5}, dtype, {10, 7.5, 5, 2.5, 0});
    ExpectSequence("Linspace", {Int(1), Int(2), 1}, dtype, {1});
    ExpectSequence("Linspace", {Real(1.5), Int(2), 1}, dtype, {1.5});
    ExpectSequence("Linspace", {Int(1), Int(2), 0}, dtype, {});
  }
  ExpectSequence("Linspace", {Real(-0.0), Real(0.1), 2}, ACL_DOUBLE, {-0.0, 0.1});
  ExpectSequence("Linspace", {Real(-1e308), Real(1e308), 2}, ACL_DOUBLE, {-1e308, 1e308});
  ExpectSequence("Linspace", {Real(-1e308), Real(1e308), 3}, ACL_DOUBLE, {-1e308, 0, 1e308});
  ExpectSequence("Linspace", {Int(0), Real(kInf), 4}, ACL_FLOAT, {0, kInf, kInf, kInf});
  ExpectSequence("Linspace", {Scalar{{0, 1}, ACL_COMPLEX64}, Int(2), 3}, ACL_COMPLEX64,
                 {{0, 1}, {1, 0.5}, 2});
}

TEST(Linspace, TruncatesTheExactValuesForIntegers) {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const int64_t count = random.Between(2, trial % 4 == 0 ? 1500 : 20);
    const int shift = static_cast<int>(random.Pick<int64_t>({0, 30, 58}));
    const int64_t start = static_cast<int64_t>(random.Bits()) >> shift;
    const int64_t end = static_cast<int64_t>(random.Bits()) >> shift;
    std::vector<Value> expected(count);
    for (int64_t i = 0; i < count; ++i) {
      expected[i] = start + (Exact(end) - start) * i / (count - 1);
    }
    ExpectValues(Sequence("Linspace", {Int(start), Int(end), count}, ACL_INT64, count), expected);
  }
}

TEST(LogSpace, RaisesTheBase) {
  for (const aclDataType dtype : Numbers()) {
    ExpectSequence("LogSpace", {Int(0), Int(2), 3, 10.0}, dtype, {1, 10, 100});
    ExpectSequence("LogSpace", {Int(0), Int(1), 2, 0.0}, dtype, {1, 0});
  }
  ExpectSequence("LogSpace", {Int(0), Int(1), 3, -2.0}, ACL_FLOAT, {1, kNan, -2});
  const auto expect_near = [](const Args& args, const Value& exact) {
    const Value got = Sequence("LogSpace", args, ACL_COMPLEX64, 3).Values()[1];
    EXPECT_LE(UlpError(got, {exact, abs(exact)}, ACL_COMPLEX64), 0.501) << ToString(got);
  };
  expect_near({Int(0), Int(1), 3, -4.0}, {0, 2});
  expect_near({Int(0), Scalar{{2, 2}, ACL_COMPLEX64}, 3, 2.0},
              {2 * cos(log(Exact(2))), 2 * sin(log(Exact(2)))});
}

TEST(Linspace, AndLogSpaceRefuseAnOutputThatDoesNotFit) {
  const Tensor out(ACL_FLOAT, {2, 2});
  ExpectRefusal("Linspace", {Int(0), Int(1), 5, out},
                "`out` must have `steps` = 5 elements, but has shape [2, 2]");
  ExpectRefusal("LogSpace", {Int(0), Int(1), -4, 2.0, out}, "`steps` must not be negative");
  ExpectRefusal("Linspace", {Int(0), Scalar{{1, 1}, ACL_COMPLEX64}, 4, out}, "`end` must be real");
  ExpectRefusal("Linspace", {Int(0), Int(1), 4, Tensor(ACL_BOOL, {4})}, "`out` must have dtype");
}

TEST(Sequences, AreWithinTheirBounds) {
  Random random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const aclDataType dtype = random.Pick(DTypesOf(Family::kFloat, Family::kFloat));
    const int64_t count = random.Between(2, trial % 10 == 0 ? 1200 : 40);
    const double start = random.Scaled(random.Uniform(-1, 1), -4, 4);
    const double end = random.Scaled(random.Uniform(-1, 1), -4, 4);
    const double step = (end - start) / (static_cast<double>(count) - 0.5);
    const Args ends = {Real(start), Real(end), count};
    const std::vector<Value> exponents = Sequence("Linspace", ends, ACL_DOUBLE, count).Values();
    const auto expect = [&](const char* op, const Args& args, auto exact) {
      const std::vector<Value> values = Sequence(op, args, dtype, count).Values();
      for (int64_t i = 0; i < count; ++i) {
        ASSERT_LE(UlpError(values[i], exact(i), dtype), DeclaredBound(Entry(op), dtype))
            << Describe(op, args) << " at " << i;
      }
    };
    for (const char* op : {"Arange", "Range"}) {
      expect(op, {Real(start), Real(end), Real(step)},
             [&](int64_t i) { return Expected{start + Exact(step) * i}; });
    }
    expect("Linspace", ends, [&](int64_t i) {
      return Expected{start + (Exact(end) - start) * i / (count - 1),
                      std::max(std::abs(start), std::abs(end))};
    });
    expect("LogSpace", {Real(start), Real(end), count, 1.5},
           [&](int64_t i) { return Expected{pow(Exact(1.5), exponents[i].re)}; });
  }
}

TEST(Sequences, HaveTheSameBitsInAnyViewOnAnyThreadsAndInstructionSet) {
  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const aclDataType dtype = random.Pick(Numbers());
    const Shape shape = random.AnyShape(8, trial % 13 == 0 ? 100000 : 1300);
    const int64_t count = Count(shape);
    const Scalar corner = {{-3.3, Info(dtype).is_complex() ? 2 : 0}, ACL_COMPLEX128};
    auto [name, args] = random.Pick<std::pair<std::string, Args>>({
        {"Arange", {Int(-7), Int(3 * count - 7), Int(3)}},
        {"Arange", {Int(0), Real(0.1 * static_cast<double>(count)), Real(0.1)}},
        {"Linspace", {Int(-100), Int(77), count}},
        {"Linspace", {corner, Real(99.9), count}},
        {"LogSpace", {corner, Int(4), count, 3.0}},
    });
    const ScopedSettings plain(1, "baseline");
    const Tensor expected = Sequence(name, args, dtype, count);
    const ScopedSettings settings(static_cast<int>(random.Between(1, 3)),
                                  random.Pick(SimdTargets()));
    const Tensor out = random.AnyView(dtype, shape, false);
    args.emplace_back(out);
    Invoke(name, args);
    ASSERT_TRUE(Bytes(out) == Bytes(expected)) << Describe(name, args);
    ASSERT_TRUE(out.GuardsIntact());
  }
}

template <class T>
void ExpectStreamedCounting(aclDataType dtype) {
  constexpr int64_t kCount = (int64_t{64} << 20) / sizeof(T) - 5;
  const Tensor out(dtype, {kCount});
  Invoke("Arange", {Int(0), Int(kCount), Int(1), out});
  int64_t wrong = 0;
  for (int64_t i = 0; i < kCount; ++i) wrong += out.data<T>()[i] != static_cast<T>(i) ? 1 : 0;
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(std::memcmp(out.at(kCount), Tensor(dtype, {8}).at(), 8 * sizeof(T)), 0);
}

TEST(Sequences, AreRightWhenTheyBypassTheCaches) {
  ExpectStreamedCounting<float>(ACL_FLOAT);
  ExpectStreamedCounting<double>(ACL_DOUBLE);
}

}  // namespace
}  // namespace foothill::testing
