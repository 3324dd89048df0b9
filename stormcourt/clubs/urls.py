from django.contrib.auth import views as auth
from django.urls import path

from stormcourt.clubs.views import account, club, joining, reset

account_patterns = [
    path("sign-in", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out", auth.LogoutView.as_view(), name="sign-out"),
    path("first-admin/<slug:secret>", joining.first_admin, name="first-admin"),
    path("join/<slug:secret>", joining.join, name="join"),
    path("account", account.account, name="account"),
    path("account/password", account.change_password, name="change-password"),
    path("account/tokens/<slug:token_id>/revoke", account.revoke_token, name="revoke-token"),
    path("people", account.people, name="people"),
    path("reset/<slug:uidb64>/<slug:token>", reset.ResetPassword.as_view(), name="reset-password"),
]

club_patterns = [
    path("clubs/new", club.new_club, name="new"),
    path("clubs/<slug:club_id>/settings", club.club_settings, name="settings"),
    path("clubs/<slug:club_id>/members", club.members, name="members"),
    path("clubs/<slug:club_id>/members/<slug:membership_id>", club.change_member, name="member"),
    path("clubs/<slug:club_id>/invitations/<slug:invitation_id>", club.withdraw_invitation, name="withdraw"),
]
