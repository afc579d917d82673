from django.urls import path

from swarm_site.accounts import own_api, people_api

urlpatterns = [
    path("account/", own_api.account),
    path("account/password/", own_api.password),
    path("account/tokens/", own_api.add_token),
    path("account/tokens/<str:start>/", own_api.revoke_token),
    path("people/", people_api.PeopleView.as_view()),
    path("people/names/", people_api.names),
    path("people/<int:user_id>/", people_api.person),
]
