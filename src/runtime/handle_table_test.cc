#include "runtime/handle_table.h"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

namespace foothill {
namespace {

constinit HandleTable<int, HandleKind::kScalar> numbers;
constinit HandleTable<std::shared_ptr<int>, HandleKind::kTensor> owners;

TEST(HandleTable, NeverConfusesAnOldHandleWithTheSlotsNextObject) {
  void* old = numbers.Publish(numbers.Make(1));
  EXPECT_EQ(*numbers.Take(old), 1);
  void* fresh = numbers.Publish(numbers.Make(2));
  EXPECT_EQ(numbers.Find(old), nullptr);
  EXPECT_FALSE(numbers.Take(old));
  EXPECT_TRUE(numbers.Issued(old));
  EXPECT_EQ(*numbers.Find(fresh), 2);
}

TEST(HandleTable, GoesOnBeyondItsNearSlots) {
  static constinit HandleTable<int, HandleKind::kGraph, 9> table;
  std::vector<void*> handles(70000);
  for (int i = 0; void*& handle : handles) handle = table.Publish(table.Make(i++));
  EXPECT_EQ(table.CountLive(), 70000);
  for (int i = 0; void* handle : handles) ASSERT_EQ(*table.Find(handle), i++);
  for (const int i : {0, 511, 512, 65536, 69999}) {
    EXPECT_EQ(*table.Take(handles[i]), i);
    EXPECT_EQ(*table.Find(table.Publish(table.Make(-i))), -i);
    EXPECT_EQ(table.Find(handles[i]), nullptr);
    EXPECT_TRUE(table.Issued(handles[i]));
  }
}

TEST(HandleTable, KnowsNoForeignPointer) {
  int local = 0;
  for (const void* foreign : {numbers.Publish(numbers.Make(1)), static_cast<void*>(&local),
                              static_cast<void*>(nullptr)}) {
    EXPECT_EQ(owners.Find(foreign), nullptr);
    EXPECT_FALSE(owners.Issued(foreign));
  }
}

TEST(HandleTable, DestroysAnObjectWhenItIsTakenOrNeverPublished) {
  const auto shared = std::make_shared<int>();
  void* handle = owners.Publish(owners.Make(shared));
  owners.Make(shared);
  EXPECT_EQ(shared.use_count(), 2);
  owners.Take(handle);
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(HandleTable, GivesEachThreadItsOwnSlots) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([id] {
      for (int round = 0; round < 100; ++round) {
        std::vector<void*> handles(700);
        for (int i = 0; i < 700; ++i) handles[i] = numbers.Publish(numbers.Make(i * 4 + id));
        for (int i = 0; i < 700; ++i) ASSERT_EQ(*numbers.Take(handles[i]), i * 4 + id);
      }
    });
  }
}

}  // namespace
}  // namespace foothill
