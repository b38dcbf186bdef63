// What is done to every plan, in this order. An operator thinks of none of it.
#pragma once

#include "engine/plan/memory.h"
#include "engine/plan/planner.h"

namespace foothill {

/// Lets a reduction compute its input as it goes, and drops the steps that nothing then needs.
void FeedReductions(Planner& planner);

/// Replaces each run of element-wise steps by as few loops as pay.
void FuseSteps(Planner& planner);

/// Lets a step write where its result would only be copied to.
void ForwardResults(Plan& plan);

/// Puts a temporary and a copy wherever an operand is not in the dtype or layout that a step needs.
void ConformOperands(Planner& planner);

/// Runs neighbouring steps together on a few rows at a time, so that those stay in the cache.
void GroupRows(Planner& planner);

/// Gives each temporary its place in the workspace. Those with separate lives share one.
void PlaceTemporaries(Plan& plan);

/// Finds the bytes that each port spans, and lists the ports of each value.
void MeasurePorts(Plan& plan);

// Addresses may change after planning, so the rest is done for each run.

/// Exclusive outputs share no memory. With `is_bound`, every output has some.
Status CheckOutputs(const Plan& plan, bool is_bound);

/// Isolates the inputs that the stage of `first` would overwrite before it reads them, and the
/// outputs that are not aligned as their steps need.
void ProtectStage(const Step& first, Memory& memory);

/// Sets each value's `last_step`, counting from 0.
void FindLastSteps(const Plan& plan);

}  // namespace foothill
