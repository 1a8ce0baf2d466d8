#include "base/os/native_dialog.h"

#include <windows.h>
// It needs the types of the header above.
#include <shobjidl.h>
#include <wrl/client.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace isolens::os {
namespace {

using Microsoft::WRL::ComPtr;
using Kind = NativeFileRequest::Kind;

std::wstring wide(const std::string& text) { return std::filesystem::path(text).wstring(); }

/// The suggested name's extension is the one that is added to a name that has none.
void set_types(IFileDialog& dialog, const NativeFileRequest& request) {
  std::wstring patterns;
  for (const std::string& extension : request.extensions)
    patterns += (patterns.empty() ? L"*" : L";*") + wide(extension);
  if (patterns.empty()) return;
  const std::wstring name = request.type_name.empty() ? patterns : wide(request.type_name);
  const std::array<COMDLG_FILTERSPEC, 2> types{{{name.c_str(), patterns.c_str()}, {L"All files", L"*"}}};
  dialog.SetFileTypes(request.kind == Kind::save ? 1 : 2, types.data());
  if (request.kind == Kind::save)
    dialog.SetDefaultExtension(wide(request.extensions.front().substr(1)).c_str());
}

std::optional<std::filesystem::path> show_dialog(const NativeFileRequest& request) {
  ComPtr<IFileDialog> dialog;
  if (FAILED(CoCreateInstance(request.kind == Kind::save ? CLSID_FileSaveDialog : CLSID_FileOpenDialog,
                              nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(dialog.GetAddressOf()))))
    return std::nullopt;
  FILEOPENDIALOGOPTIONS options = 0;
  dialog->GetOptions(&options);
  options |= FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR;
  if (request.kind == Kind::folder) options |= FOS_PICKFOLDERS;
  dialog->SetOptions(options);
  dialog->SetTitle(wide(request.title).c_str());
  dialog->SetFileName(wide(request.name).c_str());
  if (request.kind != Kind::folder) set_types(*dialog.Get(), request);
  ComPtr<IShellItem> folder;
  if (SUCCEEDED(SHCreateItemFromParsingName(std::filesystem::path(request.folder).make_preferred().c_str(),
                                            nullptr, IID_PPV_ARGS(folder.GetAddressOf()))))
    dialog->SetFolder(folder.Get());

  ComPtr<IShellItem> answer;
  wchar_t* name = nullptr;
  if (FAILED(dialog->Show(GetActiveWindow())) || FAILED(dialog->GetResult(answer.GetAddressOf())) ||
      FAILED(answer->GetDisplayName(SIGDN_FILESYSPATH, &name)))
    return std::nullopt;
  const std::unique_ptr<void, decltype(&CoTaskMemFree)> owner(name, CoTaskMemFree);
  return name;
}

}  // namespace

bool has_native_file_dialog() { return std::getenv("ISOLENS_OWN_FILE_DIALOG") == nullptr; }

std::optional<std::filesystem::path> ask_for_file(const NativeFileRequest& request) {
  const HRESULT started = CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
  std::optional<std::filesystem::path> answer = show_dialog(request);
  if (SUCCEEDED(started)) CoUninitialize();
  return answer;
}

}  // namespace isolens::os
