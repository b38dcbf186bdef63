#include "engine/array/parallel.h"
#include "ops/window/declarations.h"
#include "ops/window/unfolding.h"

namespace foothill::ops {

Status PlanIm2col(Planner& plan, const Im2colArguments& given) {
  const auto& [self, kernel, dilation, padding, stride, output] = given;
  FOOTHILL_TRY(CheckRank(self, 3, 4));
  Windows windows(self, 2);
  FOOTHILL_TRY(windows.Set(&WindowAxis::kernel, "kernelSize", kernel, 1));
  FOOTHILL_TRY(windows.Set(&WindowAxis::dilation, "dilation", dilation, 1));
  FOOTHILL_TRY(windows.SetPadding("padding", padding));
  FOOTHILL_TRY(windows.Set(&WindowAxis::stride, "stride", stride, 1));
  FOOTHILL_TRY(windows.Count(self));
  const int64_t rows = SaturatedProduct(self.shape[self.rank() - 3],
                                        ElementCount(windows.Each(&WindowAxis::kernel)));
  const int64_t cols = SaturatedCount(windows.Each(&WindowAxis::out));
  FOOTHILL_TRY(
      output.Expect(Joined(Part(self.shape, 0, self.rank() - 3), {rows, cols}), self.dtype));
  return Using(plan, self, output).Run([=](const View& images, const View& out) {
    const Unfolding unfolding(images.rank() == 3 ? images.WithAxis(0) : images, windows);
    const int64_t size = SizeOf(out.dtype);
    const int64_t band = CeilDiv(8192, cols);
    const int64_t bands = CeilDiv(rows, band);
    ParallelForEach(unfolding.images().shape[0] * bands, ThreadsForElements(out.count(), 3 * size),
                    [&](int64_t i) {
                      const Stretch own = Stretch{0, rows}.Piece(i % bands * band, band);
                      unfolding.Write(i / bands, own, {0, cols},
                                      out.data + (i / bands * rows + own.first) * cols * size,
                                      cols);
                    });
  });
}

}  // namespace foothill::ops
