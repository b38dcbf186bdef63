// NumPy's validation sets of hard inputs. They are not part of this repository:
// FOOTHILL_REFERENCE_DATA names NumPy's folder numpy/_core/tests/data, or one that has its files in
// numpy-umath/. A row is `dtype,input bits,output bits,tolerance in ULP`.
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/expect.h"

namespace foothill::testing {
namespace {

struct Row {
  int line;
  aclDataType dtype;
  uint64_t input;
  uint64_t output;
  uint64_t tolerance;
};

/// Throws at a line that is neither a row, a comment, a heading nor empty.
std::vector<Row> ReadRows(std::istream& text) {
  std::vector<Row> rows;
  int number = 0;
  for (std::string line; std::getline(text, line);) {
    ++number;
    std::istringstream fields(line.substr(0, line.find('#')));
    std::string dtype;
    if (!std::getline(fields >> std::ws, dtype, ',') || dtype == "dtype") continue;
    Row row = {number, dtype == "np.float32" ? ACL_FLOAT : ACL_DOUBLE, 0, 0, 0};
    char comma = 0;
    fields >> std::hex >> row.input >> comma >> row.output >> comma >> std::dec >> row.tolerance;
    if (!fields || (dtype != "np.float32" && dtype != "np.float64")) {
      throw std::runtime_error("line " + std::to_string(number) + " is no row: " + line);
    }
    rows.push_back(row);
  }
  return rows;
}

/// NumPy's measure: how many values lie between, with the two zeros as one.
bool Agrees(const Row& row, uint64_t got) {
  const bool got_nan = std::isnan(DecodeFloat(row.dtype, got));
  const bool wants_nan = std::isnan(DecodeFloat(row.dtype, row.output));
  if (got_nan || wants_nan) return got_nan == wants_nan;
  const uint64_t sign = uint64_t{1} << (8 * Info(row.dtype).size - 1);
  const auto rank = [&](uint64_t bits) { return bits < sign ? sign + bits : sign - (bits - sign); };
  return std::max(rank(got), rank(row.output)) - std::min(rank(got), rank(row.output)) <=
         row.tolerance;
}

/// A few rows are themselves off the exact value, so MPFR settles a miss.
bool Passes(const Row& row, uint64_t got, const UnaryFunction& function) {
  if (Agrees(row, got)) return true;
  const Exact exact = function.exact(DecodeFloat(row.dtype, row.input));
  return UlpError(DecodeFloat(row.dtype, got), {exact}, row.dtype) <=
         static_cast<double>(row.tolerance);
}

void ExpectRows(const std::string& op, aclDataType dtype, std::vector<Row> rows) {
  std::erase_if(rows, [&](const Row& row) { return row.dtype != dtype; });
  ASSERT_FALSE(rows.empty()) << "no rows for " << Info(dtype).name;
  const int64_t count = std::ssize(rows);
  const int size = Info(dtype).size;
  const Tensor input(dtype, {count});
  for (int64_t i = 0; i < count; ++i) std::memcpy(input.at(i), &rows[i].input, size);
  OnEveryTarget([&] {
    const Tensor out(dtype, {count});
    Invoke(op, {input, out});
    for (int64_t i = 0; i < count; ++i) {
      uint64_t got = 0;
      std::memcpy(&got, out.at(i), size);
      EXPECT_TRUE(Passes(rows[i], got, CaseOf(op).function))
          << "line " << rows[i].line << ": " << ToString(DecodeFloat(dtype, rows[i].input))
          << " gives " << ToString(DecodeFloat(dtype, got)) << ", not "
          << ToString(DecodeFloat(dtype, rows[i].output));
    }
  });
}

using NumpyValidation = ::testing::TestWithParam<std::string>;

TEST_P(NumpyValidation, EveryRowPasses) {
  const char* folder = std::getenv("FOOTHILL_REFERENCE_DATA");
  if (folder == nullptr) GTEST_SKIP() << "FOOTHILL_REFERENCE_DATA is not set";
  if (OnAiCore()) GTEST_SKIP() << "the tolerances are for the CPU's kernels";
  const std::string& op = GetParam();
  const std::string name =
      (op[0] == 'A' ? "arc" : std::string(1, std::tolower(op[0]))) + op.substr(1);
  std::filesystem::path path = folder;
  if (std::filesystem::exists(path / "numpy-umath")) path /= "numpy-umath";
  path /= "umath-validation-set-" + name + ".csv";
  SCOPED_TRACE(path.string());
  std::ifstream file(path);
  ASSERT_TRUE(file) << "cannot be read";
  const std::vector<Row> rows = ReadRows(file);
  ASSERT_FALSE(rows.empty());
  SKIP_UNLESS_BUILT(op);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) ExpectRows(op, dtype, rows);
}

INSTANTIATE_TEST_SUITE_P(Every, NumpyValidation,
                         ::testing::Values("Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh",
                                           "Cbrt", "Cos", "Cosh", "Exp", "Exp2", "Expm1", "Log",
                                           "Log10", "Log1p", "Log2", "Sin", "Sinh", "Tan", "Tanh"),
                         [](const auto& test) { return test.param; });

TEST(NumpyRow, PassesNearItsOutputOrNearTheExactValue) {
  std::istringstream text("dtype,input,output,ulp\n# 4\n\nnp.float32,0x40800000,0x40000002,1\n");
  const Row row = ReadRows(text).at(0);
  const UnaryFunction root = [](auto x) { return sqrt(x); };
  EXPECT_TRUE(Passes(row, 0x40000003, root));
  EXPECT_TRUE(Passes(row, 0x40000000, root));
  for (const uint64_t wrong : {0x40000004U, 0x3ffffffdU, 0xc0000002U, 0x7fc00000U}) {
    EXPECT_FALSE(Passes(row, wrong, root)) << wrong;
  }
  std::istringstream cut("np.float32,0x40800000\n");
  EXPECT_THROW(ReadRows(cut), std::runtime_error);
}

}  // namespace
}  // namespace foothill::testing
