#include "binary/windows_dlls.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::string_view known_dlls =
    "advapi32 bcrypt bcryptprimitives cfgmgr32 clbcatq combase comdlg32 coml2 crypt32 difxapi "
    "gdi32 gdi32full gdiplus imagehlp imm32 kernel32 kernelbase msctf msvcp_win msvcrt normaliz "
    "nsi ntdll ole32 oleaut32 psapi rpcrt4 sechost setupapi shcore shell32 shlwapi user32 win32u "
    "wintrust wldap32 wow64 wow64win ws2_32";

constexpr std::string_view other_dlls =
    "activeds advpack apphelp atl authz avicap32 avifil32 avrt bluetoothapis cabinet cldapi "
    "comctl32 coremessaging credui crtdll cryptbase cryptnet cryptsp cryptui d2d1 d3d8 d3d9 d3d10 "
    "d3d10_1 d3d11 d3d12 d3dcompiler_47 dbgcore dbgeng dbghelp dciman32 dcomp ddraw devobj "
    "dhcpcsvc dhcpcsvc6 dinput dinput8 directml dnsapi dsound dsrole dwmapi dwrite dxcore dxgi "
    "dxva2 esent evr faultrep fltlib fontsub fwpuclnt glu32 hid httpapi icu icuin icuuc iertutil "
    "iphlpapi ktmw32 logoncli lz32 magnification mapi32 mf mfplat mfplay mfreadwrite mmdevapi mpr "
    "mprapi msacm32 msasn1 mscms mscoree msi msimg32 msvcirt msvcp60 msvfw32 mswsock ncrypt "
    "netapi32 netutils newdev ntdsapi odbc32 odbccp32 oleacc oledlg opengl32 pdh powrprof profapi "
    "propsys quartz qwave rasapi32 riched20 rstrtmgr samcli secur32 sensapi sfc shfolder slc "
    "snmpapi srvcli sspicli t2embed tapi32 tbs tdh ucrtbase uiautomationcore urlmon userenv usp10 "
    "uxtheme version virtdisk vssapi webservices websocket wer wevtapi windowscodecs winhttp "
    "wininet winmm winscard winsta winusb wkscli wlanapi wldp wsock32 wtsapi32 xaudio2_8 xaudio2_9 "
    "xinput1_4 xinput9_1_0 xmllite bthprops.cpl hhctrl.ocx winspool.drv ntoskrnl.exe hal";

constexpr std::string_view runtime_families[] = {"vcruntime", "msvcp", "msvcr",    "vcomp",
                                                 "concrt",    "mfc",   "vccorlib", "vcamp"};

std::string_view stem(std::string_view name) {
    return name.substr(0, name.size() - (name.ends_with(".dll") ? 4 : 0));
}

bool is_listed(std::string_view list, std::string_view name) {
    return !text::contains(name, " ") && text::has_word(list, stem(name));
}

}  // namespace

bool is_known_dll(std::string_view name) { return is_listed(known_dlls, name); }

bool is_part_of_windows(std::string_view name) {
    return is_known_dll(name) || is_listed(other_dlls, name);
}

bool is_visual_cpp_runtime(std::string_view name) {
    // The debugging builds come with Visual Studio alone.
    if (stem(name).ends_with('d')) return false;
    const auto family = name.substr(0, name.find_first_of("0123456789"));
    return std::ranges::count(runtime_families, family) > 0;
}

}  // namespace anycl::binary
