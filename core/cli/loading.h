#pragma once

#include "session/setup.h"

namespace devs::cli {

/// Each of these throws with the file's name in front of every line of its message.
model::Model loadModel(const std::string& path);
std::string loadBytes(const std::string& path);
/// `prepareRun`, which also prints the warnings. `inputPath` is where the set-up's input came from.
PreparedRun prepareLoaded(const std::string& path, const model::Model& model, const Library& library,
                          const RunSetup& setup, const std::string& inputPath = {});

/// A line for each fault, with the file's name in front.
std::string faultLines(const std::string& path, std::span<const model::Fault> faults);

/// The standard library of blocks, after a warning for each plugin that was refused.
Library loadLibrary(bool trustsFmus = false);

} // namespace devs::cli
