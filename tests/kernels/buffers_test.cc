// Tensors as handles, and the addresses that each kind of buffer gets.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

using ::testing::ElementsAre;

template <class T>
int64_t AddressOf(const LocalTensor<T>& tensor) {
  const LocalTensor<uint8_t> start(TPosition::VECCALC, 0, 32);
  return reinterpret_cast<uint8_t*>(tensor.GetPhyAddr()) - start.GetPhyAddr();
}

/// What a kernel computes, in order. It must give no report.
std::vector<int64_t> Notes(const std::function<std::vector<int64_t>()>& kernel) {
  std::vector<int64_t> notes;
  LaunchCleanly(1, [&] { notes = kernel(); });
  return notes;
}

TEST(Addresses, FollowEachOtherInWholeBlocks) {
  const auto kernel = []() -> std::vector<int64_t> {
    TPipe pipe;
    TBuf<> first;
    TQue<QuePosition::VECIN, 1> queue;
    TBuf<TPosition::LCM> last;
    pipe.InitBuffer(first, 33);
    pipe.InitBuffer(queue, 2, 100);
    pipe.InitBuffer(last, TOTAL_UB_SIZE - 320);
    const auto part = last.GetWithOffset<half>(24, 64);
    std::vector<int64_t> notes = {AddressOf(first.Get<float>()),
                                  first.Get<float>().GetSize(),
                                  first.Get<float>(5).GetSize(),
                                  AddressOf(queue.AllocTensor<half>()),
                                  AddressOf(queue.AllocTensor<half>()),
                                  AddressOf(last.AllocTensor<float>()),
                                  AddressOf(part),
                                  part.GetSize(),
                                  GetTPipePtr() == &pipe};
    last.FreeTensor(part);
    pipe.Reset();
    pipe.InitBuffer(last, 32);
    notes.push_back(AddressOf(last.Get<float>()));
    pipe.Destroy();
    TPipe next;
    notes.push_back(GetTPipePtr() == &next);
    return notes;
  };
  EXPECT_THAT(Notes(kernel), ElementsAre(0, 16, 5, 64, 192, 320, 384, 24, true, 0, true));
}

TEST(Addresses, PoolsNestOverlapAndReset) {
  const auto kernel = []() -> std::vector<int64_t> {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> outer;
    TBufPool<TPosition::VECCALC> inner;
    TBufPool<TPosition::VECCALC, 8> twin;
    TBuf<> buffers[6];
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(buffers[0], 64);
    pipe.InitBufPool(outer, 1000);
    pipe.InitBufPool(twin, 512, outer);
    pipe.InitBuffer(buffers[1], 64);
    outer.InitBuffer(buffers[2], 96);
    outer.InitBufPool(inner, 256);
    inner.InitBuffer(buffers[3], 32);
    inner.InitBuffer(queue, 1, 32);
    twin.InitBuffer(buffers[4], 32);
    std::vector<int64_t> notes = {AddressOf(queue.AllocTensor<float>())};
    for (int i = 0; i < 5; ++i) notes.push_back(AddressOf(buffers[i].Get<float>()));
    inner.Reset();
    inner.InitBuffer(buffers[5], 256);
    notes.push_back(AddressOf(buffers[5].Get<float>()));
    return notes;
  };
  EXPECT_THAT(Notes(kernel), ElementsAre(192, 0, 1088, 64, 160, 64, 160));
}

TEST(Addresses, NeedNoPipe) {
  const auto kernel = []() -> std::vector<int64_t> {
    InitSocState();
    LocalMemAllocator<Hardware::UB> allocator;
    const auto a = allocator.Alloc<float, 9>();
    const auto b = allocator.Alloc<half>(16);
    const auto c = allocator.Alloc<TPosition::VECIN, int8_t, 1>();
    const auto d = allocator.Alloc<TPosition::VECOUT, int64_t>(5);
    const LocalTensor<float> placed(TPosition::VECOUT, 4096, 50);
    return {AddressOf(a),           a.GetSize(),       AddressOf(b),    AddressOf(c), AddressOf(d),
            allocator.GetCurAddr(), AddressOf(placed), placed.GetSize()};
  };
  EXPECT_THAT(Notes(kernel), ElementsAre(0, 9, 64, 96, 128, 192, 4096, 50));
}

TEST(Addresses, QueuesAreFirstInFirstOut) {
  const auto kernel = [] {
    TPipe pipe;
    TQue<TPosition::VECCALC, 2> queue;
    pipe.InitBuffer(queue, 3, 32);
    std::vector<int64_t> notes;
    const auto note_state = [&] {
      notes.push_back(queue.GetTensorCountInQue() * 1000 + queue.HasTensorInQue() * 100 +
                      queue.VacantInQue() * 10 + queue.HasIdleBuffer());
    };
    note_state();
    const LocalTensor<int32_t> tensors[] = {
        queue.AllocTensor<int32_t>(), queue.AllocTensor<int32_t>(), queue.AllocTensor<int32_t>()};
    for (const int i : {2, 0}) {
      tensors[i].SetValue(0, 70 + i);
      queue.EnQue(tensors[i]);
      note_state();
    }
    for (int i = 0; i < 2; ++i) {
      const auto tensor = queue.DeQue<int32_t>();
      notes.push_back(tensor.GetValue(0));
      queue.FreeTensor(tensor);
    }
    note_state();
    queue.FreeAllEvent();
    return notes;
  };
  EXPECT_THAT(Notes(kernel), ElementsAre(11, 1110, 2100, 72, 70, 11));
}

TEST(Addresses, TQueBindCarriesTilesThrough) {
  std::vector<int32_t> values(5 * 16);
  for (int i = 0; i < 80; ++i) values[i] = i * i;
  const Gm<int32_t> in(values);
  for (const bool computes : {false, true}) {
    const Gm<int32_t> out(values.size());
    LaunchCleanly(1, [&] {
      using enum TPosition;
      TPipe pipe;
      TQueBind<VECIN, VECOUT, 1> queue;
      pipe.InitBuffer(queue, 2, 64);
      for (int first = 0; first < 80; first += 16) {
        auto tile = queue.AllocTensor<int32_t>();
        DataCopy(tile, in.tensor()[first], 16);
        if (computes) {
          queue.EnQue<GM, VECIN>(tile);
          tile = queue.DeQue<GM, VECIN, int32_t>();
          Adds(tile, tile, 1, 16);
          queue.EnQue<VECOUT, GM>(tile);
          tile = queue.DeQue<VECOUT, GM, int32_t>();
        } else {
          queue.EnQue(tile);
          tile = queue.DeQue<int32_t>();
        }
        DataCopy(out.tensor()[first], tile, 16);
        queue.FreeTensor(tile);
      }
    });
    for (int i = 0; i < 80; ++i) EXPECT_EQ(out.data()[i], i * i + computes);
  }
}

TEST(Tensors, LocalViewsShareTheirBytes) {
  const auto kernel = []() -> std::vector<int64_t> {
    const LocalTensor<uint32_t> words(TPosition::VECCALC, 64, 16);
    words.SetValue(3, 0x3c00'4000);
    words[8].SetValue(1, 5.9);
    words(4) = 7;
    words(4) += words(9);
    const auto halves = words.ReinterpretCast<half>();
    auto shorter = halves[2];
    const int64_t size = shorter.GetSize();
    shorter.SetSize(6);
    return {static_cast<int>(halves.GetValue(6)),
            static_cast<int>(shorter.GetValue(5)),
            words.GetValue(9),
            words.GetValue(4),
            *words.GetPhyAddr(4),
            halves.GetSize(),
            size,
            shorter.GetSize(),
            shorter.GetLength(),
            words.ReinterpretCast<int4b_t>().GetSize()};
  };
  EXPECT_THAT(Notes(kernel), ElementsAre(2, 1, 5, 12, 12, 32, 30, 6, 12, 128));
}

TEST(Tensors, GlobalViewsShareTheirBytes) {
  const Gm<int16_t> memory({10, 11, 12, 13, 14, 15});
  const auto kernel = [&]() -> std::vector<int64_t> {
    GlobalTensor<int16_t> tensor;
    tensor.SetGlobalBuffer(memory.data() + 1, 5);
    tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    tensor[2].SetValue(1, -4);
    tensor(0) = 99;
    return {tensor.GetValue(3), tensor[1](0), static_cast<int64_t>(tensor.GetSize()),
            static_cast<int64_t>(tensor[2].GetSize()), tensor[2].GetPhyAddr(1) - memory.data()};
  };
  EXPECT_THAT(Notes(kernel), ElementsAre(-4, 12, 5, 3, 4));
  EXPECT_THAT(memory.values(), ElementsAre(10, 99, 12, 13, -4, 15));
}

TEST(Tensors, AListGivesEachItem) {
  const Gm<float> matrix(6, 1);
  const Gm<float> scalar(1, 2);
  const Gm<float> row(5, 3);
  const auto address = [](const Gm<float>& of) { return reinterpret_cast<uint64_t>(of.data()); };
  const Gm<uint64_t> words({7 * 8, 2, 2, 3, uint64_t{1} << 32, uint64_t{2} << 32 | 1, 5,
                            address(matrix), address(scalar), address(row)});
  const auto kernel = [&] {
    ListTensorDesc list;
    list.Init(words.data());
    std::vector<int64_t> notes = {ListTensorDesc(words.data()).GetSize()};
    for (uint32_t i = 0; i < 3; ++i) {
      uint64_t sizes[2] = {};
      TensorDesc<float> desc;
      desc.SetShapeAddr(sizes);
      list.GetDesc(desc, i);
      EXPECT_EQ(desc.GetIndex(), i);
      EXPECT_EQ(desc.GetDataPtr(), list.GetDataPtr<float>(i));
      EXPECT_EQ(desc.GetShape(1), sizes[1]);
      notes.insert(notes.end(),
                   {static_cast<int64_t>(desc.GetDim()), static_cast<int64_t>(sizes[0]),
                    static_cast<int64_t>(desc.GetDataObj().GetSize()),
                    static_cast<int64_t>(desc.GetDataObj().GetValue(0))});
    }
    return notes;
  };
  const std::vector<int64_t> expected = {3, 2, 2, 6, 1, 0, 0, 1, 2, 1, 5, 5, 3};
  EXPECT_EQ(Notes(kernel), expected);
}

}  // namespace
}  // namespace foothill::testing::instructions
