#include "os/windows/users.hpp"

#include <algorithm>
#include <array>

#include <sddl.h>

#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// Room for a descriptor or a token's answer that holds one SID.
using SidBuffer = std::array<void*, 64>;

std::string text_of(PSID sid) {
    char* letters = nullptr;
    if (!sid || !ConvertSidToStringSidA(sid, &letters)) return {};
    std::string result = letters;
    LocalFree(letters);
    return result;
}

std::string own_sid(TOKEN_INFORMATION_CLASS which) {
    Handle token;
    SidBuffer answer{};
    DWORD size = 0;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, token.receive()))
        GetTokenInformation(token.get(), which, answer.data(), sizeof answer, &size);
    // TOKEN_USER and TOKEN_OWNER both start with the SID's address.
    return text_of(answer[0]);
}

std::uint32_t number_of(const std::string& sid) {
    // The system, the administrators and TrustedInstaller are together what root is elsewhere.
    if (text::has_word("S-1-5-18 S-1-5-32-544 "
                       "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464",
                       sid)) {
        return 0;
    }
    return std::max(*text::parse<std::uint32_t>(text::checksum(sid).substr(8), 16), 1U);
}

/// An elevated process makes files for the administrators, not for its user.
const std::string& owner_of_new_files() {
    static const auto* const sid = new std::string(own_sid(TokenOwner));
    return *sid;
}

}  // namespace

std::uint32_t user_id() {
    static const auto id = number_of(owner_of_new_files()) == 0 ? 0 : number_of(own_sid(TokenUser));
    return id;
}

std::uint32_t owner_of(HANDLE file) {
    SidBuffer descriptor{};
    DWORD size = 0;
    if (!GetKernelObjectSecurity(file, OWNER_SECURITY_INFORMATION, descriptor.data(),
                                 sizeof descriptor, &size)) {
        return GetLastError() == ERROR_ACCESS_DENIED ? unknown_owner : user_id();
    }
    PSID owner = nullptr;
    BOOL defaulted = FALSE;
    GetSecurityDescriptorOwner(descriptor.data(), &owner, &defaulted);
    const auto sid = text_of(owner);
    constexpr std::string_view everyone = "S-1-1-0";
    return sid.empty() || sid == everyone || sid == owner_of_new_files() ? user_id()
                                                                         : number_of(sid);
}

}  // namespace anycl::os
