// The Matmul class and its host tiling, against plain loops.
#include <bit>

#include "kernels/matrices.h"
#include "kernels/mistakes.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"

namespace foothill::testing::products {
namespace {

using namespace AscendC;
using ::testing::HasSubstr;

using MatmulClass = Mistakes;

template <class T, CubeFormat kFormat = CubeFormat::ND, bool kMayTranspose = false>
using InGm = MatmulType<TPosition::GM, kFormat, T, kMayTranspose>;
using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;

matmul_tiling::MultiCoreMatmulTiling Planner(int m, int n, int k, int cores = 1, int base_m = -1,
                                             int base_n = -1) {
  matmul_tiling::MultiCoreMatmulTiling planner;
  planner.SetDim(cores);
  planner.SetOrgShape(m, n, k);
  planner.SetShape(m, n, k);
  planner.SetFixSplit(base_m, base_n);
  return planner;
}

TCubeTiling TilingOf(matmul_tiling::MultiCoreMatmulTiling planner) {
  TCubeTiling tiling;
  EXPECT_EQ(planner.GetTiling(tiling), 0);
  return tiling;
}

/// Runs `use(object)` on the first vector core.
template <class Object, class Use>
void WithClient(const TCubeTiling& tiling, const Use& use) {
  TPipe pipe;
  Object object;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
  if (GetBlockIdx() == 0) use(object);
}

/// A product of 40 x 50 by 50 x 70, in tiles of 32 x 32.
struct Ragged {
  template <class Object>
  void GiveTo(Object& object) const {
    object.SetTensorA(left.tensor());
    object.SetTensorB(right.tensor());
  }

  Whole a = Whole::Drawn(40, 50);
  Whole b = Whole::Drawn(50, 70);
  Gm<half> left = a.As<half>();
  Gm<half> right = b.As<half>();
  Gm<float> c{size_t{40} * 70};
  TCubeTiling tiling = TilingOf(Planner(40, 70, 50, 1, 32, 32));
};

TEST(MatmulTiling, BlocksCoverTheProductAndTilesFit) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const auto draw = [&](int most) { return static_cast<int>(random() % most) + 1; };
    const int m = draw(3000), n = draw(3000), k = draw(3000), cores = draw(48),
              size = 1 << (draw(3) - 1);
    auto planner = Planner(m, n, k, cores);
    using enum matmul_tiling::DataType;
    planner.SetAType({}, {}, size == 1 ? DT_INT8 : size == 2 ? DT_FLOAT16 : DT_FLOAT);
    const TCubeTiling t = TilingOf(planner);
    ASSERT_EQ(t.usedCoreNum, CeilDivision(m, t.singleCoreM) * CeilDivision(n, t.singleCoreN));
    ASSERT_LE(t.usedCoreNum, cores);
    ASSERT_EQ(t.singleCoreK, k);
    ASSERT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK * size % 32, 0);
    ASSERT_LE(std::max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * size, 64 << 10);
    ASSERT_LE(t.baseM * t.baseN * 4 * t.dbL0C, 128 << 10);
  }
}

TEST(MatmulTiling, AFixedTileGetsBlocksOfWholeTiles) {
  const TCubeTiling tiling = TilingOf(Planner(1024, 640, 256, 2, 256, 128));
  EXPECT_EQ(std::pair(tiling.singleCoreM, tiling.singleCoreN), std::pair(512, 640));
  EXPECT_EQ(TilingOf(Planner(1000, 1003, 16, 16, 128, 128)).usedCoreNum, 16);
}

TEST(MatmulTiling, SaysWhyThereIsNone) {
  for (auto [planner, words] : {std::pair{Planner(-1, 16, 16), "sizes of SetShape"},
                                {Planner(512, 512, 16, 1, 256, 256), "does not fit"},
                                {Planner(64, 64, 16, 1, 20, 16), "whole fractals"},
                                {Planner(16, 16, 16, 0), "SetDim"}}) {
    TCubeTiling tiling;
    ::testing::internal::CaptureStderr();
    EXPECT_EQ(planner.GetTiling(tiling), -1);
    EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr(words));
    EXPECT_EQ(tiling.baseM, 0);
  }
}

TEST(MatmulTiling, WarnsOfAShapeThatIsLeftOpen) {
  auto planner = Planner(32, 32, 32);
  planner.SetShape(-1, -1, -1);
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(TilingOf(planner).singleCoreM, 32);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("left at -1"));
}

TEST_F(MatmulClass, EachClientTakesItsBlock) {
  constexpr int kM = 70, kN = 100, kK = 30;
  const Whole a = Whole::Drawn(kM, kK), b = Whole::Drawn(kK, kN), bias = Whole::Drawn(1, kN);
  const Gm<half> left = a.As<half>(), right = b.As<half>();
  const Gm<float> row = bias.As<float>(), c(kM * kN);
  auto planner = Planner(kM, kN, kK, 7);
  planner.SetBias(true);
  const TCubeTiling t = TilingOf(planner);
  const auto kernel = [&](bool sets_tail) {
    Plain object;
    REGIST_MATMUL_OBJ(nullptr, nullptr, object, &t);
    if (GetBlockIdx() >= t.usedCoreNum) return;
    const int down = CeilDivision(kM, t.singleCoreM), block = static_cast<int>(GetBlockIdx());
    const int top = block % down * t.singleCoreM, column = block / down * t.singleCoreN;
    object.SetTensorA(left.tensor()[top * kK]);
    object.SetTensorB(right.tensor()[column]);
    object.SetBias(row.tensor()[column]);
    if (sets_tail)
      object.SetTail(std::min(t.singleCoreM, kM - top), std::min(t.singleCoreN, kN - column));
    BLAMED(object.IterateAll(c.tensor()[top * kN + column]));
  };
  Expect(
      "error[out-of-bounds]", "SetTail", [&](bool faulty) { kernel(!faulty); }, 4);
  ExpectCells(c, a * b + bias);
}

template <class T, class Sum, CubeFormat kFormat>
void ExpectEitherOrientation() {
  const Whole a = Whole::Drawn(40, 70), b = Whole::Drawn(70, 50);
  TCubeTiling tiling = TilingOf(Planner(40, 50, 70, 1, 16, 48));
  tiling.baseK = 32;
  for (const int turned : {0, 1, 2, 3}) {
    const auto stored = [](const Whole& matrix, bool is_turned) {
      const Whole rows = is_turned ? matrix.Transposed() : matrix;
      return (kFormat == CubeFormat::NZ ? rows.InStrips(32 / sizeof(T)) : rows).template As<T>();
    };
    const Gm<T> left = stored(a, turned & 1), right = stored(b, turned & 2);
    const Gm<Sum> c(40 * 50);
    LaunchCleanly(1, [&] {
      KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
      MatmulImpl<InGm<T, kFormat, true>, InGm<T, kFormat, true>, InGm<Sum>> object;
      object.Init(&tiling);
      object.SetTensorA(left.tensor(), turned & 1);
      object.SetTensorB(right.tensor(), turned & 2);
      while (object.Iterate()) object.GetTensorC(c.tensor());
    });
    ExpectCells(c, a * b);
  }
}

TEST_F(MatmulClass, TakesEachTypeFormatAndOrientation) {
  ExpectEitherOrientation<half, float, CubeFormat::ND>();
  ExpectEitherOrientation<bfloat16_t, bfloat16_t, CubeFormat::NZ>();
  ExpectEitherOrientation<float, float, CubeFormat::NZ>();
  ExpectEitherOrientation<int8_t, int32_t, CubeFormat::NZ>();
  ExpectEitherOrientation<int8_t, int32_t, CubeFormat::ND>();
}

TEST_F(MatmulClass, TilesComeInTheTilingsOrderAlsoWhenAsynchronous) {
  for (const int form : {0, 1, 2}) {
    Ragged p;
    p.tiling.iterateOrder = form == 1;
    LaunchCleanly(1, [&] {
      WithClient<Plain>(p.tiling, [&](Plain& object) {
        const Floats tile(TPosition::VECIN, 0, 32 * 32);
        p.GiveTo(object);
        if (form == 2) object.Iterate<false>();
        for (int i = 0; i < 6; ++i) {
          const int top = (form == 1 ? i / 3 : i % 2) * 32, left = (form == 1 ? i % 3 : i / 2) * 32;
          const int rows = std::min(32, 40 - top), cols = std::min(32, 70 - left);
          EXPECT_TRUE(form == 2 || object.Iterate());
          object.GetTensorC(tile, 0, true);
          for (int at = 0; at < rows * cols; ++at)
            p.c.data()[(top + at / cols) * 70 + left + at % cols] = tile.GetValue(at);
        }
        EXPECT_FALSE(object.Iterate());
      });
    });
    ExpectCells(p.c, p.a * p.b);
  }
}

TEST_F(MatmulClass, AnAsynchronousLoopTakesEveryTileAndNeedsItsOwnWorkspace) {
  const Ragged p;
  const Gm<float> room(size_t{2} * 40 * 70, 0), other(size_t{40} * 70);
  Expect("warning[core-race]", "same bytes", [&](bool faulty) {
    Plain object;
    REGIST_MATMUL_OBJ(nullptr, nullptr, object, &p.tiling);
    p.GiveTo(object);
    object.SetWorkspace(room.tensor()[faulty ? 0 : GetBlockIdx() * 40 * 70]);
    while (BLAMED(object.Iterate<false>()))
      object.GetTensorC<false>((GetBlockIdx() == 0 ? p.c : other).tensor());
  });
  ExpectCells(p.c, p.a * p.b);
}

TEST_F(MatmulClass, AddsPartsOfTheDepthAsPartialSumsOrAtomically) {
  Ragged p;
  p.tiling = TilingOf(Planner(40, 70, 50));
  const Gm<float> added(40 * 70, 0);
  LaunchCleanly(1, [&] {
    WithClient<Plain>(p.tiling, [&](Plain& object) {
      for (const bool is_atomic : {false, true}) {
        object.SetTail(-1, -1, 25);
        for (const int k : {0, 25}) {
          object.SetTensorA(p.left.tensor()[k]);
          object.SetTensorB(p.right.tensor()[k * 70]);
          is_atomic ? object.IterateAll(added.tensor(), 1) : void(object.Iterate(k > 0));
        }
        if (!is_atomic) object.GetTensorC(p.c.tensor());
      }
    });
  });
  ExpectCells(p.c, p.a * p.b);
  ExpectCells(added, p.a * p.b);
}

TEST_F(MatmulClass, TakesAFromTscmAndScalesIntoStrips) {
  const Whole a = Whole::Drawn(32, 64), b = Whole::Drawn(64, 32);
  const Gm<int8_t> left = a.As<int8_t>(), right = b.As<int8_t>();
  const Gm<half> c(32 * 32);
  using Object = Matmul<MatmulType<TPosition::TSCM, CubeFormat::NZ, int8_t>, InGm<int8_t>,
                        InGm<half, CubeFormat::NZ>>;
  Expect("error[pipe-race]", "L1", [&](bool faulty) {
    WithClient<Object>(TilingOf(Planner(32, 32, 64)), [&](Object& object) {
      TSCM<TPosition::GM> queue;
      GetTPipePtr()->InitBuffer(queue, 1, 32 * 64);
      const LocalTensor<int8_t> l1 = queue.AllocTensor<int8_t>();
      BLAMED(DataCopy(l1, left.tensor(), Nd2NzParams{1, 32, 64, 0, 64, 32, 1, 0}));
      queue.EnQue(l1);
      object.SetTensorA(faulty ? l1 : queue.DeQue<int8_t>());
      object.SetTensorB(right.tensor());
      object.SetQuantScalar(std::bit_cast<uint32_t>(-2.0F));
      BLAMED(object.IterateAll(c.tensor()));
    });
  });
  Whole expected = a * b;
  for (int& cell : expected.cells) cell *= -2;
  ExpectCells(c, expected.InStrips(16));
}

TEST_F(MatmulClass, SharedOperandsMakeOneProductAndATilingMayBeConstant) {
  using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
  static constexpr auto kTiling = GetMatmulApiTiling<Shared, Shared, InGm<float>>(
      GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{40, 70, 50, 32, 32, 32}));
  const Ragged p;
  const Gm<float> c(40 * 70, 0);
  LaunchCleanly(1, [&] {
    Matmul<Shared, Shared, InGm<float>, InGm<float>, kTiling> object;
    REGIST_MATMUL_OBJ(nullptr, nullptr, object, nullptr);
    p.GiveTo(object);
    object.SetTail(40, 35);
    object.IterateAll(c.tensor(), 1);
    object.SetTensorB(p.right.tensor()[35]);
    object.IterateAll(c.tensor()[35], 1, false, false, GetBlockIdx() == 0);
    DataCopy(Unfilled(0), c.tensor(), kLanes);
  });
  ExpectCells(c, p.a * p.b);
}

TEST_F(MatmulClass, ABatchBroadcastsItsSmallerSide) {
  using Batch = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  using Object = Matmul<Batch, Batch, InGm<float>>;
  const Ragged p;
  LaunchCleanly(1, [&] {
    WithClient<Object>(TilingOf(Planner(10, 70, 50)), [&](Object& object) {
      p.GiveTo(object);
      object.IterateBatch(p.c.tensor(), 4, 1, false);
    });
  });
  ExpectCells(p.c, p.a * p.b);
}

TEST_F(MatmulClass, ABatchIsBelievedToHaveABiasForEachProduct) {
  using Batch = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  using Object = Matmul<Batch, Batch, InGm<float>>;
  const Ragged p;
  const Gm<float> one(70, 0), four(size_t{4} * 70, 0);
  TCubeTiling tiling = TilingOf(Planner(10, 70, 50));
  tiling.isBias = 1;
  Expect("warning[matmul-setup]", "a bias of its own", [&](bool faulty) {
    WithClient<Object>(tiling, [&](Object& object) {
      p.GiveTo(object);
      object.SetBias((faulty ? one : four).tensor());
      BLAMED(object.IterateBatch(p.c.tensor(), 4, 1, false));
    });
  });
}

using Aligned = Matmul<InGm<half>, InGm<half>, InGm<float, CubeFormat::ND_ALIGN>>;

Whole Widened(const Whole& matrix, int cols) {
  Whole wide(matrix.rows, cols);
  for (int at = 0; at < matrix.rows * matrix.cols; ++at)
    wide(at / matrix.cols, at % matrix.cols) = matrix.cells[at];
  return wide;
}

TEST_F(MatmulClass, RowsArePaddedOnlyWhereThereIsRoom) {
  const Ragged p;
  const Gm<float> padded(size_t{40} * 72);
  Expect("warning[out-of-bounds]", "ND_ALIGN", [&](bool faulty) {
    WithClient<Aligned>(p.tiling, [&](Aligned& object) {
      p.GiveTo(object);
      while (object.Iterate()) BLAMED(object.GetTensorC((faulty ? p.c : padded).tensor()));
    });
  });
  ExpectCells(p.c, p.a * p.b);
  ExpectCells(padded, Widened(p.a * p.b, 72));
}

TEST_F(MatmulClass, PaddingSparesTheColumnsOfAnotherCore) {
  const Ragged p;
  const Gm<float> padded(size_t{40} * 72, 0);
  LaunchCleanly(1, [&] {
    Aligned object;
    REGIST_MATMUL_OBJ(nullptr, nullptr, object, &p.tiling);
    p.GiveTo(object);
    object.SetTensorB(p.right.tensor()[35 * GetBlockIdx()]);
    object.SetTail(40, 35);
    object.IterateAll(padded.tensor()[35 * GetBlockIdx()]);
  });
  ExpectCells(padded, Widened(p.a * p.b, 72));
}

TEST_F(MatmulClass, TwoClientsShareOneL1) {
  Expect("warning[cube-overflow]", "share one L1", [](bool faulty) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
    TPipe pipe;
    TSCM<TPosition::GM> queue;
    BLAMED(pipe.InitBuffer(queue, 1, (256 << 10) + (faulty ? 32 : 0)));
  });
}

TEST_F(MatmulClass, Hf32KeepsElevenBits) {
  using Object = Matmul<InGm<float>, InGm<float>, InGm<float>>;
  const Gm<float> a(1, 2048 + 3.25F), one(1, 1);
  RunCleanly(1, [&] {
    WithClient<Object>(TilingOf(Planner(1, 1, 1)), [&](Object& object) {
      object.SetTensorA(a.tensor());
      object.SetTensorB(one.tensor());
      object.IterateAll(y);
      object.SetHF32(true);
      object.IterateAll(y[1]);
    });
  });
  EXPECT_THAT(Results(2), ::testing::ElementsAre(2051.25, 2052));
}

/// The pitch of the source is `info`.
void CopyTileIn(const LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows,
                int columns, uint64_t info, uint64_t steps) {
  GlobalTensor<half> source;
  source.SetGlobalBuffer(static_cast<half*>(const_cast<void*>(gm)));
  DataCopy(l1.ReinterpretCast<half>(), source[static_cast<int64_t>((row * info + column) * steps)],
           Nd2NzParams{1, rows, columns, 0, info, AlignUp(rows, 16), 1, 0});
}

void CopyTileOut(const void* gm, const LocalTensor<int8_t>& sums, const void* given,
                 uint64_t /*info*/, uint64_t /*data*/) {
  const auto& params = *static_cast<const DataCopyOutParams*>(given);
  GlobalTensor<float> target;
  target.SetGlobalBuffer(static_cast<float*>(const_cast<void*>(gm)));
  const int rows = params.burstLen / 2;
  Fixpipe(target, sums.ReinterpretCast<float>(),
          FixpipeParamsV220{params.oriNSize, rows, AlignUp(rows, 16), params.dstStride, true});
}

TEST_F(MatmulClass, CallbacksMoveTheTiles) {
  using Object = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_NORM,
                        MatmulCallBackFunc<CopyTileOut, CopyTileIn>>;
  Ragged p;
  p.tiling.baseK = 32;
  LaunchCleanly(1, [&] {
    WithClient<Object>(p.tiling, [&](Object& object) {
      object.SetUserDefInfo(50);
      object.SetSelfDefineData(32);
      p.GiveTo(object);
      object.IterateAll(p.c.tensor());
    });
  });
  Whole expected = p.a * p.b;
  for (int& cell : expected.cells) cell = std::max(cell, 0);
  ExpectCells(p.c, expected);
}

struct Request {
  CubeGroupMsgHead head;
  int row;
};

template <class Object, class Message>
struct RowServer {
  static void Init(RowServer& /*self*/, Object& object, uint8_t* product) {
    served = reinterpret_cast<const Ragged*>(product);
    object.Init(&served->tiling);
  }

  static void Call(Object& object, Message* message, CubeResGroupHandle<Message>& handle) {
    served->GiveTo(object);
    object.SetTensorA(served->left.tensor()[message->row * 50]);
    object.SetTail(1);
    object.IterateAll(served->c.tensor()[message->row * 70]);
    handle.FreeMessage(message);
  }

  static inline const Ragged* served;
};

TEST_F(MatmulClass, AGroupOfCubeCoresServesMessages) {
  Ragged p;
  Expect(
      "error[deadlock]", "SetQuit",
      [&](bool faulty) {
        KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
        using Object = MatmulImpl<InGm<half>, InGm<half>, InGm<float>>;
        KfcWorkspace workspace(nullptr);
        auto* const product = reinterpret_cast<uint8_t*>(&p);
        auto handle =
            BLAMED(CreateCubeResGroup<1, Object, RowServer, Request>(workspace, 2, 2, 4, product));
        handle.AssignQueue(GetBlockIdx());
        for (auto row = static_cast<int>(GetBlockIdx()); row < 40; row += 4) {
          handle.Wait(handle.PostMessage(handle.AllocMessage(), {{CubeMsgState::VALID, 0}, row}));
          DataCopy(Unfilled(row), p.c.tensor()[row * 70], 8);
        }
        if (!faulty) handle.SetQuit(handle.AllocMessage());
      },
      2);
  ExpectCells(p.c, p.a * p.b);
}

TEST_F(MatmulClass, ATilingMustHaveATileThatFits) {
  const Ragged p;
  const auto start = [&](bool faulty, auto spoil) {
    TCubeTiling tiling = p.tiling;
    if (faulty) spoil(tiling);
    Plain object;
    REGIST_MATMUL_OBJ(nullptr, nullptr, object);
    BLAMED(object.Init(&tiling));
  };
  Expect("error[matmul-tiling]", "GetTiling did not give -1",
         [&](bool faulty) { start(faulty, [](auto& t) { t = {}; }); });
  Expect("error[matmul-tiling]", "whole fractals",
         [&](bool faulty) { start(faulty, [](auto& t) { t.baseM = 24; }); });
  Expect("error[cube-overflow]", "of L0C",
         [&](bool faulty) { start(faulty, [](auto& t) { t.baseM = t.baseN = 256; }); });
  Expect("warning[cube-overflow]", "of L1",
         [&](bool faulty) { start(faulty, [](auto& t) { t.depthA1 = 1000; }); });
  Expect("warning[matmul-tiling]", "stepN and stepKb",
         [&](bool faulty) { start(faulty, [](auto& t) { t.stepKb = t.depthB1 + 1; }); });
  Expect("warning[matmul-tiling]", "the launch has 2 cores",
         [&](bool faulty) { start(faulty, [](auto& t) { t.usedCoreNum = 3; }); });
  Expect("warning[matmul-tiling]", "make 1 blocks",
         [&](bool faulty) { start(faulty, [](auto& t) { t.usedCoreNum = 2; }); });
}

TEST_F(MatmulClass, AnAsynchronousProductNeedsItsWait) {
  const Ragged p;
  const auto kernel = [&](bool waits, auto then) {
    WithClient<Plain>(p.tiling, [&](Plain& object) {
      const Floats zeros = Filled(0, 0);
      p.GiveTo(object);
      BLAMED(object.IterateAll<false>(p.c.tensor(), 0, false, true));
      waits ? object.WaitIterateAll() : PipeBarrier<PIPE_ALL>();
      then(zeros);
    });
  };
  Expect("error[pipe-race]", "read stale data", [&](bool faulty) {
    kernel(!faulty, [&](const Floats& tile) { BLAMED(DataCopy(tile, p.c.tensor(), 8)); });
  });
  Expect("error[pipe-race]", "overwrite data before it is read", [&](bool faulty) {
    kernel(!faulty, [&](const Floats& zeros) {
      BLAMED(DataCopy(p.left.tensor(), zeros.ReinterpretCast<half>(), 16));
    });
  });
}

TEST_F(MatmulClass, TheKernelAndItsTypesAndTilingMustAgree) {
  Ragged p;
  const auto kernel = [&](bool has_bias, bool sets_bias, bool transposes) {
    p.tiling.isBias = has_bias;
    WithClient<Plain>(p.tiling, [&](Plain& object) {
      p.GiveTo(object);
      object.SetTensorA(p.left.tensor(), transposes);
      if (sets_bias) object.SetBias(x);
      BLAMED(object.IterateAll(p.c.tensor()));
    });
  };
  Expect("warning[matmul-setup]", "the kernel sets none",
         [&](bool faulty) { kernel(true, !faulty, false); });
  Expect("warning[matmul-setup]", "the tiling has none",
         [&](bool faulty) { kernel(!faulty, true, false); });
  Expect("warning[matmul-setup]", "is transposed",
         [&](bool faulty) { kernel(false, false, faulty); });
  Expect("error[matmul-setup]", "no tile is waiting", [&](bool faulty) {
    WithClient<Plain>(p.tiling, [&](Plain& object) {
      p.GiveTo(object);
      if (!faulty) object.Iterate();
      BLAMED(object.GetTensorC(p.c.tensor()));
    });
  });
}

}  // namespace
}  // namespace foothill::testing::products
