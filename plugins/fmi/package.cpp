#include "package.h"

#include "archive.h"

#include <devs/parameter.h>

#include <dlfcn.h>

namespace devs::fmi {
namespace {

std::unique_ptr<const Archive> archiveOf(const Value& file) {
  return Archive::open(file.find("path")->text(), file.find("digest")->text());
}

} // namespace

Binary::Binary(const Archive& archive, const std::string& name) {
  if (!folder_.isValid()) {
    throw std::runtime_error("cannot be unpacked: " + folder_.errorString().toStdString());
  }
  archive.unpackInto(folder_.path().toStdString());
  void* code = dlopen((folder_.path().toStdString() + '/' + name).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (code == nullptr) {
    throw std::runtime_error(std::string("cannot be loaded: ") + dlerror());
  }
  code_.reset(code, dlclose);
}

Binary::~Binary() { folder_.setAutoRemove(isOfThisProcess()); }

void* Binary::function(const std::string& name) const {
  void* address = dlsym(code_.get(), name.c_str());
  return address != nullptr ? address : throw std::runtime_error("the FMU lacks the function " + name);
}

Package::Package(const Archive& archive) : description_(archive.read("modelDescription.xml")) {
  if (!archive.has(description_.binary)) {
    throw std::runtime_error("has no " + description_.binary + ". Export it for 64-bit Linux");
  }
}

std::shared_ptr<const Package> Package::open(const Value& file) {
  constexpr std::size_t mostRemembered = 64;
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const Package>> remembered;
  if (!file.isRecord()) {
    throw ParameterError("file", "needs the name of an FMU in the model's folder");
  }
  const std::string& digest = file.find("digest")->text();
  std::unique_lock lock(mutex);
  if (const auto known = remembered.find(digest); known != remembered.end()) {
    return known->second;
  }
  // No lock is held for long, as a process that is forked meanwhile would never get it.
  lock.unlock();
  try {
    const auto package = std::make_shared<const Package>(*archiveOf(file));
    lock.lock();
    if (remembered.size() >= mostRemembered) {
      remembered.clear();
    }
    return remembered.emplace(digest, package).first->second;
  } catch (const std::runtime_error& error) {
    throw ParameterError("file", "names '" + file.find("name")->text() + "', which " + error.what());
  }
}

std::shared_ptr<const Binary> Package::load(const Value& file) const {
  try {
    if (!file.find("trusted")->boolean()) {
      throw std::runtime_error("is not trusted");
    }
    std::unique_lock lock(mutex_);
    std::shared_ptr<const Binary> binary = binary_.lock();
    lock.unlock();
    // Each copy of the code has global variables of its own.
    if (!binary || !binary->isOfThisProcess() || description_.isOncePerProcess) {
      binary = std::make_shared<const Binary>(*archiveOf(file), description_.binary);
      lock.lock();
      binary_ = binary;
    }
    return binary;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("'" + file.find("name")->text() + "' " + error.what());
  }
}

} // namespace devs::fmi
